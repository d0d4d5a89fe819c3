package directory

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-ldap/ldap/v3"

	"sluice/dataflow/column"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/staged"
)

// A rig is a unit of its own, which a target reaches through a relay, and the test by itself.
type rig struct {
	*testing.T
	relay  *servertest.Relay
	own    *ldap.Conn
	target Target
}

func newRig(t *testing.T) *rig {
	c := servertest.Connection(t, "LDAP")
	t.Parallel()
	own, err := open(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { own.Close() })
	r := &rig{T: t, relay: servertest.NewRelay(t, c), own: own.conn}
	r.target = Target{
		Connection: r.relay.Connection, Object: "Out", Action: Add, Classes: []string{"account"}, Parent: "ou=" + rand.Text() + ",dc=example,dc=org",
		Layout: column.Layout{{Name: "uid", Type: column.Text.Type()}, {Name: "description", Type: column.Text.Type()}}, Attributes: []int{0, 1},
	}
	if err = own.conn.Add(&ldap.AddRequest{DN: r.target.Parent, Attributes: []ldap.Attribute{{Type: "objectClass", Vals: []string{"organizationalUnit"}}}}); err != nil {
		t.Fatal(err)
	}
	return r
}

// run writes n records. Each has its number as its description and, of some names in turn, the next.
func (r *rig) run(ctx context.Context, n, names int) (staged.Outcome, error) {
	a := new(column.Arena)
	b := &column.Batch{Len: n, Columns: []*column.Vector{a.Vector(column.Text.Type(), n), a.Vector(column.Text.Type(), n)}}
	for i := range n {
		b.Columns[0].SetText(i, fmt.Append(nil, i%names+1))
		b.Columns[1].SetText(i, fmt.Append(nil, i+1))
	}
	ctx, work := staged.Begin(ctx)
	session, _ := r.target.Start(ctx, false)
	_, err := session.Prepare(a, b)()
	err = errors.Join(err, session.Finish(), work.Commit(ctx))
	work.Close()
	return work.Outcome(), err
}

// entries gives each one's description, by its uid.
func (r *rig) entries() map[string]string {
	result, err := r.own.Search(&ldap.SearchRequest{BaseDN: r.target.Parent, Scope: ldap.ScopeSingleLevel, Filter: anyEntry})
	if err != nil {
		r.Fatal(err)
	}
	found := map[string]string{}
	for _, entry := range result.Entries {
		found[entry.GetAttributeValue("uid")] = entry.GetAttributeValue("description")
	}
	return found
}

func wantError(t testing.TB, err error, part string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

// covers reports whether some effects name the entry of a record, whose uid is its number.
func covers(effects []string, uid string) bool {
	var number, from, to int
	_, _ = fmt.Sscan(uid, &number)
	text := strings.Join(effects, " ")
	for _, list := range regexp.MustCompile(`records ([\d, to]+) of Out`).FindAllStringSubmatch(text, -1) {
		for part := range strings.SplitSeq(list[1], ", ") {
			if n, _ := fmt.Sscanf(part, "%d to %d", &from, &to); number == from || n == 2 && from < number && number <= to {
				return true
			}
		}
	}
	return strings.Contains(text, "uid="+uid+",")
}

func TestServerChangesOfOneEntryKeepTheirOrder(t *testing.T) {
	r := newRig(t)
	_, err := r.run(t.Context(), 101, 100)
	wantError(t, err, "record 101, uid=1,"+r.target.Parent+": entry already exists")
	if left := r.entries(); len(left) > 0 {
		t.Errorf("%d entries are left", len(left))
	}
	r.target.Action = Upsert
	if _, err := r.run(t.Context(), 300, 3); err != nil || fmt.Sprint(r.entries()) != "map[1:298 2:299 3:300]" {
		t.Error(err, r.entries())
	}
}

func TestServerLostWhileItChanges(t *testing.T) {
	for name, drops := range map[string]bool{"and back again": true, "for good": false} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.target.Timeout = time.Second
			r.relay.Drops.Store(drops)
			r.relay.Left.Store(150_000) // the schema, and some hundred entries
			outcome, err := r.run(t.Context(), 2000, 2000)
			wantError(t, err, map[bool]string{true: "the connection was lost", false: "there was no answer"}[drops])
			left := r.entries()
			for uid := range left {
				if !covers(outcome.Effects, uid) {
					t.Fatalf("%s is left, but not among %q", uid, outcome.Effects)
				}
			}
			if undone := len(left) <= 32; undone != drops || covers(outcome.Effects, "1") == drops || covers(outcome.Effects, "2000") {
				t.Errorf("%d entries are left, and it says %q", len(left), outcome.Effects)
			}
		})
	}
}

func TestServerStopUndoesAll(t *testing.T) {
	r := newRig(t)
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		for ctx.Err() == nil && len(r.entries()) == 0 {
			time.Sleep(time.Millisecond)
		}
		stop()
	}()
	outcome, err := r.run(ctx, 50_000, 50_000)
	if stop(); !errors.Is(err, context.Canceled) || outcome.Effects != nil || len(r.entries()) > 0 {
		t.Error(err, outcome, len(r.entries()))
	}
}

func TestServerThatHangsInASearch(t *testing.T) {
	r := newRig(t)
	if _, err := r.run(t.Context(), 500, 500); err != nil {
		t.Fatal(err)
	}
	search := Search{Connection: r.target.Connection, Base: r.target.Parent, Scope: Subtree, Filter: anyEntry, PageSize: 10}
	search.Timeout = time.Second
	r.relay.Left.Store(20_000)
	_, _, err := search.Propose(t.Context(), nil, false)
	wantError(t, err, "there was no answer from")
	_, err = Test(t.Context(), search.Connection)
	wantError(t, err, "cannot connect to")
	if description, err := Test(t.Context(), servertest.Connection(t, "LDAPS")); description != "LDAP directory of dc=example,dc=org" {
		t.Error(description, err)
	}
}

// OpenLDAP gives no ranges, so these answers follow [MS-ADTS], on the range retrieval of attribute values.
func TestRangesAreFollowed(t *testing.T) {
	answers := map[string]*ldap.Entry{
		"member;range=2-*": ldap.NewEntry("cn=g", map[string][]string{"member;range=2-3": {"c", "d"}}),
		"member;range=4-*": ldap.NewEntry("cn=g", map[string][]string{"member;range=4-*": {"e"}}),
	}
	follow := func() ([]string, error) {
		entry := ldap.NewEntry("cn=g", map[string][]string{"member;range=0-1": {"a", "b"}})
		err := followRanges(entry, func(attribute string) (*ldap.SearchResult, error) {
			return &ldap.SearchResult{Entries: []*ldap.Entry{answers[attribute]}}, nil
		})
		return entry.GetAttributeValues("member"), err
	}
	if got, err := follow(); !slices.Equal(got, []string{"a", "b", "c", "d", "e"}) || err != nil {
		t.Error(got, err)
	}
	answers["member;range=4-*"] = new(ldap.Entry)
	_, err := follow()
	wantError(t, err, "only the first 4 values of member in cn=g")
}

func TestGeneralizedTimes(t *testing.T) {
	for text, want := range map[string]string{
		"20240305100000Z": "2024-03-05T10:00:00Z", "20240305100000.0Z": "2024-03-05T10:00:00Z", "20240305100000,25+0100": "2024-03-05T09:00:00.25Z",
	} {
		got, err := column.Conversion{To: column.Instant.Type()}.Read(plainMoment(text, column.Instant))
		if moment, _ := time.Parse(time.RFC3339, want); err != nil || got.Values[0] != moment.UnixMicro() {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
	if fits("20240305100000.1234567Z", column.Instant) || fits("007", column.Integer) || fits("99999999999999999999", column.Integer) {
		t.Error("a value would change")
	}
}
