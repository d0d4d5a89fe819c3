package plan

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Refusal words the error for a right key that may not repeat.
func (op Join) Refusal(key string) string {
	return fmt.Sprintf("the key %s occurs more than once in %s", key, op.Right)
}

// PickWarning tells how many left records got one of several matches.
func (op Join) PickWarning(records int64) string {
	return humanize.Comma(records) + " of the records matched several rows of " + op.Right
}

// RepeatWarning tells how many keys repeat on both sides.
func (Join) RepeatWarning(keys int64, example string) string {
	if keys == 1 {
		return fmt.Sprintf("the key %s occurs more than once on both sides, which multiplies records", example)
	}
	return fmt.Sprintf("%s keys, such as %s, occur more than once on both sides, which multiplies records", humanize.Comma(keys), example)
}
