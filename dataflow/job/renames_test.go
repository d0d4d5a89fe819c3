package job_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

var pricing = []string{
	"name: Named, kind: rename, from: In, fields: [{field: p, as: price}]",
	`name: Sums, kind: expression, from: Named, fields: [{name: total, expression: 'PRICE * q'}, {name: note, expression: '"price"'}]`,
	"name: Dear, kind: filter, from: Sums, condition: price > 1",
	"name: Best, kind: aggregate, from: Dear, fields: [{field: q, function: group-by}, {field: price, function: max}, {field: total, function: sum}]",
	"name: Order, kind: sort, from: Best, keys: [{field: price}]",
}

func TestARenameReachesEveryLaterObject(t *testing.T) {
	d := newDesk(t, "p,q\n2,3\n1,4\n")
	edited := slices.Clone(pricing)
	edited[0] = strings.Replace(edited[0], "as: price", "as: Unit Price", 1)
	flow, renamed := job.FollowRenames(t.Context(), d.flow(pricing...), d.flow(edited...), job.Options{Folder: d.folder}, "Named")
	if got, want := fmt.Sprint(renamed), "[{price Unit Price [Sums Dear Best Order] []}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	formulas := flow.Object("Sums").Settings.Get("fields").Items
	if total, note := formulas[0].Get("expression").Text, formulas[1].Get("expression").Text; total != "[Unit Price] * q" || note != `"price"` {
		t.Errorf("the expressions are %s and %s", total, note)
	}
	if err := job.Check(t.Context(), flow, job.Options{Folder: d.folder}).Err(); err != nil {
		t.Error(err)
	}
}

func TestARenameIsNotCapturedByALaterField(t *testing.T) {
	d := newDesk(t, "p,q\n2,3\n")
	edited := slices.Clone(pricing)
	edited[0] = strings.Replace(edited[0], "as: price", "as: total", 1)
	flow, renamed := job.FollowRenames(t.Context(), d.flow(pricing...), d.flow(edited...), job.Options{Folder: d.folder}, "Named")
	table, _, err := job.Check(t.Context(), flow, job.Options{Folder: d.folder}).Table(t.Context(), dataflow.Port{Object: "Order"}, job.TableOptions{})
	if err != nil || !slices.Equal(renamed[0].Shielded, []string{"Sums"}) {
		t.Fatal(renamed, err)
	}
	d.want(table, "3,2,6")
}

func TestLineageFollowsValuesAndNotConditions(t *testing.T) {
	d := newDesk(t, "p,q\n2,3\n")
	var got []string
	for _, at := range job.Check(t.Context(), d.flow(pricing...), job.Options{Folder: d.folder}).Lineage("Sums", "", "total") {
		if !at.Input && at.Port == "" {
			got = append(got, at.Object+"."+at.Field)
		}
	}
	if want := strings.Fields("In.p In.q Named.price Named.q Sums.price Sums.q Sums.total Dear.total Best.total Order.total"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
