package staged_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/dataflow/staged"
)

type logged struct {
	name string
	fail map[string]error
	log  func(step string)
}

func (l logged) step(what string) error {
	l.log(what + " " + l.name)
	return l.fail[what+" "+l.name]
}

func (l logged) Prepare(context.Context) error { return l.step("prepare") }
func (l logged) Commit(context.Context) error  { return l.step("commit") }
func (l logged) Close() error                  { return nil }

func TestWorkCommitsInTurnsAndStopsAtAFailure(t *testing.T) {
	const prepared = "prepare receipt, prepare message, prepare a, prepare b"
	for _, c := range []struct {
		step          string
		err           error
		steps, result string
	}{
		{"", nil, prepared + ", commit a, commit b, commit message with the file, commit receipt with the file", "true [a b message receipt] []"},
		{"prepare b", errors.New("no"), prepared, "false [] []"},
		{"commit b", errors.New("no"), prepared + ", commit a, commit b", "false [a] []"},
		{"commit message", staged.ErrInDoubt, prepared + ", commit a, commit b, commit message with the file", "true [a b] [message]"},
	} {
		path := filepath.Join(t.TempDir(), "out")
		file, err := staged.Create(path)
		if err != nil {
			t.Fatal(err)
		}
		var steps []string
		ctx, work := staged.Begin(t.Context())
		for _, claim := range []staged.Claim{{System: "receipt", Turn: staged.Receipts}, {System: "message", Turn: staged.Messages}, {System: "a"}, {System: "b"}, {System: "a"}} {
			_, _ = staged.Hold(work, claim, func() (logged, error) {
				return logged{claim.System, map[string]error{c.step: c.err}, func(step string) {
					if _, err := os.Stat(path); err == nil {
						step += " with the file"
					}
					steps = append(steps, step)
				}}, nil
			})
		}
		err = work.Commit(ctx, file)
		systems := func(claims []staged.Claim) (names []string) {
			for _, claim := range claims {
				names = append(names, claim.System)
			}
			return names
		}
		outcome := work.Outcome()
		result := fmt.Sprint(outcome.Placed, systems(outcome.Committed), systems(outcome.InDoubt))
		if got := strings.Join(steps, ", "); !errors.Is(err, c.err) || got != c.steps || result != c.result {
			t.Errorf("failing at %q: %v\n%s\n%s", c.step, err, got, result)
		}
	}
}
