package cli

import "runtime/debug"

// Version is the program's. The packages take theirs from it.
const Version = "0.1.0"

// versionLine names the version, and the commit that go build stamped into the program.
func versionLine(build *debug.BuildInfo) string {
	commit, modified := "unknown", ""
	for _, s := range build.Settings {
		if s.Key == "vcs.revision" {
			commit = s.Value
		} else if s.Key == "vcs.modified" && s.Value == "true" {
			modified = ", modified"
		}
	}
	return "sluice " + Version + " (commit " + commit + modified + ")"
}
