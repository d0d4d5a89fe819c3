package job_test

import (
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

// edit gives the object It other settings, as a wizard would.
func edit(t *testing.T, it, to string, was ...int) *dataflow.Flow {
	t.Helper()
	parse := func(it string) *dataflow.Flow {
		flow, err := dataflow.Parse([]byte("sluice: 1\nobjects:\n  - {name: It, " + it + "}\n  - {name: Next, kind: trash, from: It/Home}\n"))
		if err != nil {
			t.Fatal(err)
		}
		return flow
	}
	before := parse(it)
	settings := parse("kind: trash, " + to).Object("It").Settings
	for i, place := range was {
		settings.Get("rules").Items[i].Was = place
	}
	return job.Reconnect(before, before.WithSettings("It", settings), "It")
}

func TestALinkFollowsItsOwnRuleOrBreaks(t *testing.T) {
	const route = "kind: route, rules: [{name: Home, condition: a}, {name: Big, condition: b}]"
	for _, c := range []struct {
		rules string
		was   []int
		want  string
	}{
		{"[{name: Local, condition: c}, {name: Big, condition: b}]", []int{1, 2}, "Local"},
		{"[{name: Large, condition: b}, {name: Local, condition: a}]", []int{2, 1}, "Local"},
		{"[{name: Big, condition: a}, {name: Home, condition: b}]", []int{1, 2}, "Big"},
		{"[{name: Large, condition: b}]", []int{2}, "Home"},
		{"[{name: Other, condition: a}, {name: Big, condition: b}]", []int{0, 2}, "Home"},
	} {
		if got := edit(t, route, "rules: "+c.rules, c.was...).Object("Next").From[0].From.Output; got != c.want {
			t.Errorf("with %s the link reads %s, want %s", c.rules, got, c.want)
		}
	}
}

func TestMappingsStayWithTheirGroups(t *testing.T) {
	const (
		normalize   = "kind: normalize, map: [{port: group-1, to: a, field: a}, {port: group-2, to: a, field: b}]"
		denormalize = "kind: denormalize, values: [x, y], map: [{port: x, to: a, field: a}, {port: y, to: b, field: a}]"
	)
	for _, c := range []struct{ it, to, want string }{
		{normalize, "groups: 1", "group-1 "},
		{normalize, "groups: 2x", "group-1 group-2 "},
		{normalize, `groups: "${n}"`, "group-1 group-2 "},
		{denormalize, "values: [z, y]", "z y "},
		{denormalize, "values: [y, z]", "y "},
	} {
		got := ""
		for _, mapping := range edit(t, c.it, c.to).Object("It").Map {
			got += mapping.Input + " "
		}
		if got != c.want {
			t.Errorf("after %s the groups %qare mapped, want %q", c.to, got, c.want)
		}
	}
}
