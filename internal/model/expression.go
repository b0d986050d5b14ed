package model

// An Expression computes a value from a golden record.
type Expression struct {
	// Text is the expression as the config has it.
	Text string
}
