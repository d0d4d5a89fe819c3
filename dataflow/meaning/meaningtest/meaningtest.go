// Package meaningtest gives tests the real models.
package meaningtest

import (
	"os"
	"testing"

	"sluice/dataflow/meaning"
)

// Model returns a model, which it downloads to the user's cache folder if need be. Where that
// fails it skips the test, unless SLUICE_REQUIRE_SERVICES is set.
func Model(t testing.TB, name string) meaning.Model {
	t.Helper()
	model, known := meaning.Find(name)
	if !known {
		t.Fatalf("there is no model %s", name)
	}
	if model.Present() {
		return model
	}
	if err := model.Download(t.Context(), nil); err != nil && os.Getenv("SLUICE_REQUIRE_SERVICES") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("this test needs a model: %v", err)
	}
	return model
}
