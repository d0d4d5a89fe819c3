package component_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/job"
)

// TestServerExamples needs new servers, as the examples leave their entries and messages behind.
func TestServerExamples(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	for _, kind := range component.Kinds() {
		if kind.Example.Server == "" {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			folder, example := t.TempDir(), kind.Example
			book := map[string]string{connect.BookName: fmt.Sprintf("sluice: 1\nconnections:\n  server: %q\n", servertest.Address(t, example.Server))}
			for name, content := range example.Files {
				servertest.Put(t, example.Server, name, content)
			}
			writer, writing, reader, reading := example.Made, example.MadeWith, kind.Name, example.Settings
			if kind.Group == component.Destinations {
				writer, writing, reader, reading = reader, reading, writer, writing
			}
			if writer != "" {
				if _, err := jobOf(t, folder, writer, component.Example{Inputs: example.Inputs, Files: book, Settings: writing}).Run(t.Context(), job.RunOptions{}); err != nil {
					t.Fatal(err)
				}
			}
			if got := previewOf(t, folder, reader, component.Example{Files: book, Settings: reading}); got != example.Result {
				t.Errorf("it gives\n%swant\n%s", got, example.Result)
			}
		})
	}
}

func TestServerThatIsNotTrustedOrDown(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	const paths = "{name: In, kind: delimited-source, path: in.csv, header: true}"
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "in.csv"), []byte("dn\nftp://server/a\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ server, object string }{
		{"LDAP", "kind: ldap-source, connection: server, base: dc=org"},
		{"LDAP", "kind: ldap-destination, from: In, connection: server, action: delete"},
		{"RABBITMQ", "kind: queue-source, connection: server, queue: q"},
		{"RABBITMQ", "kind: queue-destination, from: In, connection: server, queue: q"},
		{"FTP", "kind: ftp-list-source, connection: server"},
		{"FTP", "kind: delimited-source, path: ftp://server/a"},
		{"FTP", "kind: file-lookup, from: In, path: ftp://server/a, keys: [{field: dn, table_field: dn}]"},
		{"FTP", "kind: delimited-source, from: In, layout: [{name: a}]"},
	} {
		relay := servertest.NewRelay(t, servertest.Connection(t, c.server))
		before := relay.Left.Load()
		flow, err := dataflow.Parse(fmt.Appendf(nil, "sluice: 1\nobjects:\n  - %s\n  - {name: It, %s}\n", paths, c.object))
		if err != nil {
			t.Fatal(err)
		}
		preview := func(trusted bool) string {
			options := job.Options{Folder: folder, Connections: map[string]string{"server": relay.Address()}, Trusts: func(string) bool { return trusted }}
			_, _, err := job.Check(t.Context(), flow, options).Rows(t.Context(), dataflow.Port{Object: "It"}, job.RowsOptions{Limit: 1})
			return fmt.Sprint(err)
		}
		if got := preview(false); !strings.Contains(got, "not trusted yet to connect to") || relay.Left.Load() != before {
			t.Errorf("%s gives %s, after %d bytes", c.object, got, before-relay.Left.Load())
		}
		relay.Stop()
		if got := preview(true); !regexp.MustCompile("It: .*cannot connect to server: .*refused").MatchString(got) {
			t.Errorf("%s gives %s", c.object, got)
		}
	}
}
