package cli_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"testing"
	"time"
)

// killAtRandom has start begin the command again and again, until enough have been killed before their ends.
func (r *rig) killAtRandom(within time.Duration, start func() *exec.Cmd) {
	wanted, random := map[bool]int{false: 20, true: 1000}[*long], rand.New(rand.NewPCG(1, 2))
	killed, littered := 0, 0
	for killed < wanted {
		cmd, wait := start(), time.Duration(random.Int64N(int64(within)))
		timer := time.AfterFunc(wait, func() { _ = cmd.Process.Kill() }) // it may have ended
		err := cmd.Wait()
		if timer.Stop(); !cmd.ProcessState.Exited() {
			killed++
		} else if r.check(err); wait > within/2 { // the machine has become quicker
			within -= within / 50
		}
		if r.recover(fmt.Sprint("a kill at ", wait)) {
			littered++
		} else if !cmd.ProcessState.Exited() {
			within += within / 200 // so that the moments keep reaching the end
		}
	}
	r.Logf("%d kills, of which %d left temporary files for the next run to remove", killed, littered)
}

func TestKillsOfARun(t *testing.T) {
	r, began := closing(t), time.Now()
	r.succeed(r.line...)
	took := time.Since(began)
	r.reset()
	r.killAtRandom(took, func() *exec.Cmd {
		cmd := r.command(r.line...)
		r.check(cmd.Start())
		return cmd
	})
}

func TestKillsOfASave(t *testing.T) {
	r := saving(t)
	r.killAtRandom(5*time.Millisecond, func() *exec.Cmd {
		cmd := r.command(slices.Concat(r.line, slices.Repeat([]string{"old.flow", "next.flow"}, 10))...)
		out := must(cmd.StdoutPipe())
		r.check(cmd.Start())
		must(bufio.NewReader(out).ReadString('\n'))
		return cmd
	})
}

func TestKillsAtEachStepOfACommit(t *testing.T) {
	calls := []string{"renameat"}
	if *long {
		calls = append(calls, "mkdirat", "flock", "fsync", "linkat", "unlinkat")
	}
	for name, r := range map[string]*rig{"run": closing(t), "save": saving(t)} {
		kills := 0
		for _, call := range calls {
			for n := 1; ; n++ {
				if r.traced(call, fmt.Sprintf("%s:signal=KILL:when=%d", call, n)).err == nil {
					r.reset()
					break
				}
				kills++
				r.recover(fmt.Sprint("a kill at ", call, " ", n))
			}
		}
		if t.Logf("%s: %d kills", name, kills); kills < len(calls) {
			t.Error("that is too few")
		}
	}
}
