package recovery_test

import (
	"os"
	"path/filepath"
	"testing"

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
