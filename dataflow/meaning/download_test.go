package meaning_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sluice/dataflow/meaning"
)

const content = "the weights of a model"

// mirror starts a server for a model of one file, and an empty cache.
func mirror(t *testing.T, serve http.HandlerFunc) meaning.Model {
	t.Helper()
	routes := http.NewServeMux()
	routes.Handle("GET /sentence-transformers/tiny/resolve/r1/model.safetensors", serve)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	return meaning.OneFile(content)
}

func TestADownloadFetchesOnlyWhatIsMissingOrDamaged(t *testing.T) {
	var requests atomic.Int32
	model := mirror(t, func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, content)
	})
	path := filepath.Join(model.Folder(), "model.safetensors")
	for step, want := range []int32{1, 1, 2} {
		if step == 2 {
			must(t, os.WriteFile(path, []byte(strings.ToUpper(content)), 0o600))
		}
		var last int64
		must(t, model.Download(t.Context(), func(done int64) { last = done }))
		if got, _ := os.ReadFile(path); string(got) != content || !model.Present() || last != model.Size() || requests.Load() != want {
			t.Errorf("step %d: %q after %d requests, with progress %d", step, got, requests.Load(), last)
		}
	}
}

func stall(w http.ResponseWriter, r *http.Request) {
	fmt.Fprint(w, content[:5])
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func requireNoFiles(t *testing.T, model meaning.Model) {
	t.Helper()
	if left, _ := os.ReadDir(model.Folder()); len(left) > 0 || model.Present() {
		t.Errorf("%v is left", left)
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
	for want, serve := range map[string]http.HandlerFunc{
		"answered 404 Not Found": http.NotFound,
		"sent nothing for 1s":    stall,
		"wrong checksum":         func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(content)) },
		"was thrown away": func(w http.ResponseWriter, _ *http.Request) { // and never ends
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, content)
			}
		},
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			fmt.Fprint(w, content[:5])
		},
	} {
		model := mirror(t, serve)
		if err := model.Download(t.Context(), nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		requireNoFiles(t, model)
	}
}

func TestADownloadCanBeStopped(t *testing.T) {
	model := mirror(t, stall)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if err := model.Download(ctx, func(int64) { stop() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	requireNoFiles(t, model)
}
