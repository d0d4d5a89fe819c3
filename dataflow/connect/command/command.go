// Package command runs other programs, with records through their standard input and output.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"sluice/dataflow/staged"
)

// A Command is a program with its arguments, which no shell reads.
type Command struct {
	// Words are the program and its first arguments.
	Words []string
	// Script, if there is one, is put in a temporary file, whose path follows the words.
	Script string
	// Arguments come last.
	Arguments []string
	Folder    string
	// Variables, each NAME=VALUE, are added to the environment.
	Variables []string
	Limit     time.Duration
}

// String says exactly what would run.
func (c Command) String() string {
	text := "the command " + join(c.Words)
	if c.Script != "" {
		text = "a script with " + join(c.Words)
	}
	if len(c.Arguments) > 0 {
		text += " and the arguments " + join(c.Arguments)
	}
	if text += " in " + c.Folder; len(c.Variables) > 0 {
		text += ", with " + join(c.Variables)
	}
	if c.Script != "" {
		text += ":\n" + strings.TrimRight(c.Script, "\n")
	}
	return text
}

// Name is that of the program, without its folder.
func (c Command) Name() string { return filepath.Base(c.Words[0]) }

// Find says why the program is not on the PATH. One with a folder may be yet to come.
func (c Command) Find() error {
	if _, err := exec.LookPath(c.Words[0]); err != nil && c.Name() == c.Words[0] {
		return fmt.Errorf("there is no program %q on the PATH; for one in the working folder write ./%[1]s", c.Words[0])
	}
	return nil
}

// grace is how long a command has to end by itself, once it is asked to.
const grace = 2 * time.Second

// Run waits for the program and for all that share its outputs. It returns the end of its standard
// error. At the time limit, or the context's end, it ends all the processes that the program has started.
func (c Command) Run(outer context.Context, stdin io.Reader, stdout io.Writer) (said string, err error) {
	cmd, remove, err := c.prepare()
	if err != nil {
		return "", err
	}
	defer remove()
	cmd.Stdin = stdin
	out, outErr := cmd.StdoutPipe()
	errs, errsErr := cmd.StderrPipe()
	if err := errors.Join(outErr, errsErr); err != nil {
		return "", err
	} else if err := cmd.Start(); err != nil {
		return "", notStarted{fmt.Errorf("%s cannot be started: %w", c.Words[0], innermost(err))}
	}
	limited, cancel := context.WithTimeout(outer, c.Limit)
	defer cancel()
	ctx, abort := context.WithCancelCause(limited)
	defer abort(nil)

	var words Tail
	ended := make(chan error, 1)
	go func() {
		var copying errgroup.Group
		copying.Go(func() error { _, err := io.Copy(&words, errs); return err })
		if _, err := io.Copy(stdout, out); err != nil {
			abort(fmt.Errorf("the output of %s cannot be kept: %w", c.Name(), err))
		}
		ended <- errors.Join(copying.Wait(), cmd.Wait())
	}()
	select {
	case err = <-ended:
	case <-ctx.Done():
		end(cmd.Process, ended, out, errs)
	}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch said = words.String(); {
	case outer.Err() != nil:
		return said, outer.Err()
	case limited.Err() != nil:
		err = fmt.Errorf("%s did not end within its time_limit of %v, and was stopped", c.Name(), c.Limit)
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case exited:
		err = fmt.Errorf("%s ended with %v", c.Name(), exit.ProcessState)
	}
	if err != nil && said != "" {
		err = fmt.Errorf("%w: %s", err, said)
	}
	return said, err
}

// end asks a process and all that it has started to end, and then makes them.
func end(p *os.Process, ended <-chan error, pipes ...io.Closer) {
	interrupt(p)
	select {
	case <-ended:
		kill(p)
	case <-time.After(grace):
		kill(p)
		for _, pipe := range pipes { // one that has left the group may still hold them
			pipe.Close()
		}
		<-ended
	}
}

// notStarted is the error of a command that has done nothing.
type notStarted struct{ error }

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// scriptEndings are for the interpreters that go by a file's name.
var scriptEndings = map[string]string{"powershell": ".ps1", "pwsh": ".ps1"}

func (c Command) prepare() (cmd *exec.Cmd, remove func(), err error) {
	if folder, err := os.Stat(c.Folder); err != nil || !folder.IsDir() {
		return nil, nil, notStarted{fmt.Errorf("there is no working folder %s", c.Folder)}
	}
	arguments, remove := slices.Clone(c.Words[1:]), func() {}
	if c.Script != "" {
		folder, err := staged.NewFolder()
		if err != nil {
			return nil, nil, notStarted{err}
		}
		script := filepath.Join(folder.Path, "script"+scriptEndings[programOf(c.Words[0])])
		arguments, remove = append(arguments, script), folder.Remove
		if err := os.WriteFile(script, []byte(c.Script), 0o600); err != nil {
			remove()
			return nil, nil, notStarted{staged.ScratchError(err)}
		}
	}
	cmd = exec.Command(c.Words[0], append(arguments, c.Arguments...)...) //nolint:noctx // a context would end only the first process
	cmd.Dir, cmd.SysProcAttr = c.Folder, ownGroup()
	cmd.Env = append(cmd.Environ(), c.Variables...)
	return cmd, remove, nil
}
