package component_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/component"
	"sluice/dataflow/connect/servertest"
	"sluice/dataflow/job"
)

func twoTablesAt(t *testing.T, address string) *dataflow.Flow {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	flow, err := dataflow.Parse([]byte(strings.ReplaceAll(`sluice: 1
objects:
  - {name: A, kind: database-source, connection: "AT", table: a}
  - {name: B, kind: sql-source, connection: "AT", query: SELECT 1 AS n}
`, "AT", address)))
	if err != nil {
		t.Fatal(err)
	}
	return flow
}

func TestADeadServerIsNotAskedAtEachEdit(t *testing.T) {
	server := servertest.NewDoorbell(t, false)
	flow, proposals := twoTablesAt(t, "postgres://"+server.Host), new(component.Proposals)
	var calls []int64
	for _, sample := range []bool{true, true, false, true} {
		if checked := job.Check(t.Context(), flow, job.Options{Sample: sample, Proposals: proposals}); len(checked.Problems) != 2 {
			t.Errorf("the problems are %v", checked.Problems)
		}
		calls = append(calls, server.Calls())
	}
	if !slices.Equal(calls, []int64{1, 1, 2, 2}) {
		t.Errorf("after each check the server had had %v calls", calls)
	}
}

func TestAnAnswerEndsWhenItsDatabaseFileChanges(t *testing.T) {
	file := filepath.Join(t.TempDir(), "shop.db")
	flow, options := twoTablesAt(t, "sqlite:"+filepath.ToSlash(file)), job.Options{Sample: true, Proposals: new(component.Proposals)}
	for _, step := range [][2]string{{"CREATE TABLE a (x TEXT)", "x"}, {"ALTER TABLE a ADD y TEXT; CREATE TABLE more (n)", "x y"}} {
		servertest.MakeSQLite(t, file, step[0])
		if got := job.Check(t.Context(), flow, options).Object("A").Output("").Layout.Names(); strings.Join(got, " ") != step[1] {
			t.Errorf("after %s the fields are %v", step[0], got)
		}
	}
}

func TestServerLoginIsNotTriedAgainUnbidden(t *testing.T) {
	c := servertest.Connection(t, "POSTGRES")
	right, _ := c.Password()
	flow, options := twoTablesAt(t, c.Address()).Remove("A"), job.Options{Proposals: new(component.Proposals)}
	for _, password := range []string{"wrong", right} {
		t.Setenv(c.PasswordEnv, password)
		if err := job.Check(t.Context(), flow, options).Err(); err == nil || !strings.Contains(err.Error(), "the login was refused") {
			t.Fatal(err)
		}
	}
	options.Proposals.Forget()
	if err := job.Check(t.Context(), flow, options).Err(); err != nil {
		t.Error(err)
	}
}
