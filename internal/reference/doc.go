// Package reference has only tests. They keep docs/reference and syncline.schema.json in step with the program,
// and see that nothing which a release has offered disappears, or in the Go packages changes its type.
// That goes for the keys and constants in stored data too.
//
// After a change to a key, command, flag, route, exported name or stored type, run:
//
//	go test ./internal/reference -update
package reference
