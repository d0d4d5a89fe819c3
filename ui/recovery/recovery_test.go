package recovery_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sluice/ui/recovery"
)

func TestOldDraftsStayWhileNewOnesCannotBeWritten(t *testing.T) {
	root := t.TempDir()
	draft := func() recovery.Draft { return recovery.Draft{Text: "work"} }
	store := recovery.NewStore(root, func(err error) { t.Error(err) })
	store.Keep(1, draft)
	store.Close()

	blocked, failed := filepath.Join(t.TempDir(), "a file"), make(chan error, 1)
	if err := os.WriteFile(blocked, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	left := recovery.Find(root)[0]
	store = recovery.NewStore(filepath.Join(blocked, "drafts"), func(err error) { failed <- err })
	store.Keep(1, draft)
	<-failed
	store.Adopt(left)
	store.Close()
	left.Leave()
	if found := recovery.Find(root); len(found) != 1 || found[0].Drafts[0].Text != "work" {
		t.Errorf("what is left is %v", found)
	}
}

func TestAStoredDraftOpensWholeAndANewerOneStays(t *testing.T) {
	const frozen = `{"sluice":1,"path":"/srv/flows/a.flow","text":"sluice: 1\n# März\n","saved":"sluice: 1\n","time":"2024-01-31T08:05:00Z"}`
	root := t.TempDir()
	newer := filepath.Join(root, "1", "000002.json")
	if err := errors.Join(os.Mkdir(filepath.Dir(newer), 0o700), os.WriteFile(filepath.Join(root, "1", "000001.json"), []byte(frozen), 0o600),
		os.WriteFile(newer, []byte(`{"sluice":2,"text":"other"}`), 0o600)); err != nil {
		t.Fatal(err)
	}
	left := recovery.Find(root)[0]
	want := recovery.Draft{Path: "/srv/flows/a.flow", Text: "sluice: 1\n# März\n", Saved: "sluice: 1\n", Time: time.Date(2024, 1, 31, 8, 5, 0, 0, time.UTC)}
	if len(left.Drafts) != 1 || left.Drafts[0] != want {
		t.Errorf("the drafts are %v", left.Drafts)
	}
	left.Discard()
	if _, err := os.Stat(newer); err != nil || recovery.Find(root) != nil {
		t.Errorf("the newer one: %v; still offered: %v", err, recovery.Find(root))
	}
}
