package meaning

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"sluice/dataflow/staged"
)

// Address is the model's page at Hugging Face, or at the mirror that HF_ENDPOINT names.
func (m Model) Address() string {
	return strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/") + "/sentence-transformers/" + m.Name
}

// Download fetches the files that are missing or damaged. Only the user's consent may lead here.
// A file takes its place once it is whole and has the expected checksum. progress, if not nil,
// is told how many of the model's Size bytes are there.
func (m Model) Download(ctx context.Context, progress func(done int64)) error {
	folder := m.Folder()
	if folder == "" {
		return errors.New("there is no cache folder to keep the model in; set HOME or XDG_CACHE_HOME")
	}
	var done int64
	count := func(n int64) {
		if done += n; progress != nil {
			progress(done)
		}
	}
	for _, f := range m.files {
		if f.isIn(folder) {
			count(f.size)
		} else if err := f.fetch(ctx, m.Address()+"/resolve/"+m.revision, folder, count); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return fmt.Errorf("cannot download %s of the model %s: %w", f.path, m.Name, err)
		}
	}
	return nil
}

// isIn reports whether a folder has the file, with the expected content.
func (f file) isIn(folder string) bool {
	stored, err := os.Open(filepath.Join(folder, f.path))
	if err != nil {
		return false
	}
	defer stored.Close()
	return f.copy(io.Discard, stored) == nil
}

func (f file) fetch(ctx context.Context, address, folder string, count func(int64)) error {
	path := filepath.Join(folder, f.path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	next, err := staged.Create(path)
	if err != nil {
		return err
	}
	defer next.Discard()

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	wait := patience()
	silence := time.AfterFunc(wait, func() { cancel(fmt.Errorf("the server sent nothing for %s", wait)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address+"/"+f.path, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", request.URL.Host, response.Status)
	}
	arrived := meter(func(n int64) { silence.Reset(wait); count(n) })
	if err := f.copy(io.MultiWriter(next, arrived), response.Body); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return staged.Commit(next)
}

// copy fails unless the content is the expected one, and reads no further than it takes to tell.
func (f file) copy(to io.Writer, from io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, f.size+1)); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.sha256 {
		return errors.New("what arrived has the wrong checksum, and was thrown away")
	}
	return nil
}

// patience is how long a server may be silent. Hugging Face's own clients read the same variable.
func patience() time.Duration {
	if seconds, _ := strconv.Atoi(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT")); seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return time.Minute
}

// A meter is told the length of each write.
type meter func(n int64)

func (m meter) Write(data []byte) (int, error) {
	m(int64(len(data)))
	return len(data), nil
}
