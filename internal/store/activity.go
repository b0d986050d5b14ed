package store

import (
	"context"

	"github.com/syncline/syncline/internal/model"
)

// Activity is what was begun under a range of ids, and so in a span of time.
type Activity struct {
	// Changed is the sum of the runs' own. Estimated says that they were too many to add up.
	Changed   int
	Estimated bool
	// Cases counts those that were opened, and OpenCases those of them that are open still.
	Cases, OpenCases int
}

// Activity returns that of the ids from one up to another, in some mappings or with nil in all.
//
// It looks at each case in the range, at no more runs than reach, and at no record. The other runs are judged by how
// far the log has grown in their time, and taken to have as many changes for each entry as those that it has seen.
func (r Reader) Activity(ctx context.Context, from, before int64, mappings []model.MappingID, reach int) (Activity, error) {
	const inRange = " WHERE id >= ? AND id < ? "
	picked := inMappings(mappings)
	sql := `SELECT * FROM (
			SELECT count(*) AS seen, CAST(coalesce(sum(CASE WHEN ` + picked + ` THEN changed END), 0) AS bigint) AS changed,
				coalesce(min(first_position), 0) AS first_seen, coalesce(max(last_position), 0) AS last_seen, coalesce(max(id), 0) AS last_id
			FROM (SELECT id, mapping, changed, first_position, last_position FROM runs` + inRange + `ORDER BY id LIMIT ?) AS some_runs
		) AS r, (SELECT count(*) AS opened, CAST(coalesce(sum(is_open), 0) AS bigint) AS still_open FROM cases` + inRange + `AND ` + picked + `) AS c`
	var seen, changed, first, last, lastID, cases, open int64
	err := r.query(ctx, sql, []any{from, before, reach, from, before}, func(scan Scan) error {
		return scan(&seen, &changed, &first, &last, &lastID, &cases, &open)
	})
	a := Activity{Changed: int(changed), Cases: int(cases), OpenCases: int(open)}
	if err != nil || seen < int64(reach) {
		return a, err
	}
	unseen, err := r.runsWhere(ctx, "id > ? AND id < ? ORDER BY id DESC LIMIT 1", lastID, before)
	if len(unseen) > 0 {
		grown := max(int64(unseen[0].Last)-last, 0)
		a.Changed, a.Estimated = int(changed+changed*grown/(last-first+1)), true
	}
	return a, err
}
