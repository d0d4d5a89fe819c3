package staged_test

import (
	"bytes"
	"errors"
	"os"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"sluice/dataflow/staged"
)

func TestOwnerAndGroupSurvive(t *testing.T) {
	t.Chdir(t.TempDir())
	if errors.Join(os.WriteFile("a", nil, 0o640), os.Chown("a", 1234, 5678)) != nil {
		t.Skip("only root can give a file away")
	} else if err := staged.WriteFile("a", []byte("new")); err != nil {
		t.Fatal(err)
	}
	if now := must(os.Stat("a")).Sys().(*syscall.Stat_t); now.Uid != 1234 || now.Gid != 5678 || now.Mode&0o777 != 0o640 {
		t.Errorf("it belongs to %d:%d, with the mode %o", now.Uid, now.Gid, now.Mode)
	}
}

func TestTheAccessListSurvives(t *testing.T) {
	t.Chdir(t.TempDir())
	// The owner and user 1234 may read and write, and the group and others nothing.
	const name, anyone = "system.posix_acl_access", "\xff\xff\xff\xff"
	list := []byte("\x02\x00\x00\x00" + "\x01\x00\x06\x00" + anyone + "\x02\x00\x06\x00\xd2\x04\x00\x00" + "\x04\x00\x00\x00" + anyone + "\x10\x00\x06\x00" + anyone + "\x20\x00\x00\x00" + anyone)
	if errors.Join(os.WriteFile("a", nil, 0o600), unix.Setxattr("a", name, list, 0)) != nil {
		t.Skip("this file system has no access lists")
	} else if err := staged.WriteFile("a", []byte("new")); err != nil {
		t.Fatal(err)
	}
	now := make([]byte, len(list))
	if _, err := unix.Getxattr("a", name, now); err != nil || !bytes.Equal(now, list) {
		t.Errorf("the list is %x, %v", now, err)
	}
}

func TestACopyIsAsPrivateAndAsOldAsItsFile(t *testing.T) {
	t.Chdir(t.TempDir())
	then := time.Date(2024, 1, 31, 8, 5, 0, 0, time.UTC)
	if err := errors.Join(os.WriteFile("a", []byte("wages"), 0o600), os.Chtimes("a", then, then)); err != nil {
		t.Fatal(err)
	}
	copied := must(staged.Copy("a", "b"))
	defer copied.Discard()
	if err := staged.Commit(copied); err != nil {
		t.Fatal(err)
	}
	if now := must(os.Stat("b")); now.Mode() != 0o600 || !now.ModTime().Equal(then) || string(must(os.ReadFile("b"))) != "wages" {
		t.Errorf("the copy has the mode %v and the time %v", now.Mode(), now.ModTime())
	}
}
