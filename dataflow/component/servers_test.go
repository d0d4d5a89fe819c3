package component_test

import (
	"fmt"
	"testing"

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
