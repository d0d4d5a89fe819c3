package ui

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
)

// screenshotFolder names the variable that says where screenshots go. They need ImageMagick.
const screenshotFolder = "SLUICE_SCREENSHOTS"

// patience is how long anything may take on a slow and busy machine.
const patience = 90 * time.Second

// A desk is an X server of the test's own, with Sluice's real window on it.
type desk struct {
	*testing.T
	home   string // also the working directory
	folder string // for the test's files
	env    []string
	shots  int

	program  *exec.Cmd
	requests io.Writer
	replies  *os.File
	decoder  *json.Decoder
}

func newDesk(t *testing.T) *desk {
	for _, tool := range []string{"Xvfb", "xdotool"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("the tests in a real window need %s", tool)
		} else if err != nil {
			t.Skipf("the tests in a real window need %s", tool)
		}
	}
	server := exec.CommandContext(t.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) }
	announced, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	display, err := bufio.NewReader(announced).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	home := t.TempDir()
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc([]string{"WAYLAND_", "XDG_", "FYNE_", "DBUS_"}, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return &desk{T: t, home: home, folder: t.TempDir(), env: append(env,
		asSluice+"=1", "DISPLAY=:"+strings.TrimSpace(display), "HOME="+home, "XDG_RUNTIME_DIR="+home, "XDG_CACHE_HOME="+home, "LANG=en_US.UTF-8", "FYNE_DISABLE_DPI_DETECTION=1",
	)}
}

func (d *desk) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Env, command.Dir = d.env, d.home
	return command
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// execute runs a program to its end, and returns its output.
func (d *desk) execute(program string, args ...string) string {
	d.Helper()
	ctx, cancel := context.WithTimeout(d.Context(), patience)
	defer cancel()
	output, err := d.command(ctx, program, args...).CombinedOutput()
	if err != nil {
		d.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

func (d *desk) sluice() string {
	path, err := os.Executable()
	d.must(err)
	return path
}

// start opens the designer, filling the screen and with the keyboard's focus.
func (d *desk) start(files ...string) {
	var log bytes.Buffer
	program := d.command(d.Context(), d.sluice(), files...)
	requests, err := program.StdinPipe()
	d.must(err)
	replies, answers, err := os.Pipe()
	d.must(err)
	program.Stdout, program.Stderr = answers, &log
	d.must(program.Start())
	d.must(answers.Close())
	d.program, d.requests, d.replies, d.decoder = program, requests, replies, json.NewDecoder(replies)
	d.Cleanup(func() {
		_, _ = program.Wait(), replies.Close()
		if d.Failed() {
			d.Logf("the program wrote:\n%s", &log)
		}
	})
	window, _, _ := strings.Cut(d.execute("xdotool", "search", "--sync", "--onlyvisible", "--name", "Sluice"), "\n")
	d.look()
	d.xdotool("windowmove", window, 0, 0, "windowsize", window, 1440, 900, "windowfocus", "--sync", window)
	d.waitFor("the window to fill the screen", func(s screen) bool {
		return s.Dialog || slices.ContainsFunc(s.Texts, func(text sight) bool { return text.Max.X > 1400 && text.Max.Y > 880 })
	})
}

// quit closes the designer with the keyboard, and waits for it to end well.
func (d *desk) quit() {
	d.execute("xdotool", "key", "ctrl+q")
	d.must(d.replies.SetReadDeadline(time.Now().Add(patience)))
	_, err := io.Copy(io.Discard, d.replies)
	d.must(err)
	d.must(d.program.Wait())
}

// look returns the screen, once the window has dealt with all input so far.
func (d *desk) look() (seen screen) {
	d.Helper()
	d.ask("", &seen)
	return seen
}

func (d *desk) usage() (now usage) {
	d.ask("usage", &now)
	return now
}

func (d *desk) ask(request string, reply any) {
	d.Helper()
	_, err := fmt.Fprintln(d.requests, request)
	d.must(err)
	d.must(d.replies.SetReadDeadline(time.Now().Add(patience)))
	d.must(d.decoder.Decode(reply))
}

func (d *desk) screenshot(name string) {
	folder := os.Getenv(screenshotFolder)
	if folder == "" {
		return
	}
	d.shots++
	path, err := filepath.Abs(filepath.Join(folder, fmt.Sprintf("%02d-%s.png", d.shots, name)))
	d.must(err)
	d.must(os.MkdirAll(folder, 0o777))
	d.look()
	d.execute("import", "-window", "root", path)
}

func (d *desk) waitFor(what string, holds func(screen) bool) screen {
	d.Helper()
	for deadline := time.Now().Add(patience); ; {
		seen := d.look()
		if holds(seen) {
			return seen
		}
		if time.Now().After(deadline) {
			d.screenshot("failure")
			d.Fatalf("waited in vain for %s; the window shows %q", what, seen.words())
		}
	}
}

func (s screen) words() string {
	var words []string
	for _, text := range s.Texts {
		words = append(words, strings.Fields(text.Text)...)
	}
	return strings.Join(words, " ")
}

func (d *desk) waitToSee(words string) screen {
	d.Helper()
	return d.waitFor(words, func(s screen) bool { return strings.Contains(s.words(), words) })
}

// find waits for a text, and returns the first place where it stands still. With
// a filter, only the places that pass it count.
func (d *desk) find(text string, filters ...func(sight) bool) sight {
	d.Helper()
	var found sight
	d.waitFor(text, func(s screen) bool {
		before := found
		i := slices.IndexFunc(s.Texts, func(seen sight) bool {
			return seen.Text == text && !slices.ContainsFunc(filters, func(passes func(sight) bool) bool { return !passes(seen) })
		})
		if found = (sight{}); i >= 0 {
			found = s.Texts[i]
		}
		return i >= 0 && found == before
	})
	return found
}

// xdotool sends input, and waits until the window has taken it in.
func (d *desk) xdotool(args ...any) {
	d.Helper()
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = fmt.Sprint(arg)
	}
	d.execute("xdotool", words...)
	d.look()
}

func (d *desk) moveTo(at fyne.Position) { d.Helper(); d.xdotool("mousemove", int(at.X), int(at.Y)) }

func (d *desk) click(at fyne.Position) {
	d.Helper()
	d.xdotool("mousemove", int(at.X), int(at.Y), "click", 1)
}

func (d *desk) rightClick(at fyne.Position) {
	d.Helper()
	d.xdotool("mousemove", int(at.X), int(at.Y), "click", 3)
}

func (d *desk) tap(text string, filters ...func(sight) bool) {
	d.Helper()
	d.click(d.find(text, filters...).centre())
}

func (d *desk) drag(from, to fyne.Position) {
	d.Helper()
	d.xdotool("mousemove", int(from.X), int(from.Y), "mousedown", 1)
	d.moveTo(from.AddXY(4, 3))
	d.moveTo(to)
	d.xdotool("mouseup", 1)
}

func (d *desk) keys(names ...any) { d.Helper(); d.xdotool(append([]any{"key"}, names...)...) }

func (d *desk) typeText(text string) { d.Helper(); d.xdotool("type", "--", text) }

func (d *desk) enter(text string) { d.Helper(); d.typeText(text); d.keys("Return") }
