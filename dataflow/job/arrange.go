package job

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/component"
	"sluice/dataflow/engine"
	"sluice/dataflow/expr"
	"sluice/dataflow/plan"
)

// An Arrangement is a way to look at a table. It changes no flow.
type Arrangement struct {
	// Sort has the fields to order by, as the kind sort would.
	Sort []plan.SortKey
	// Search keeps the records in which some value, as it is shown, holds this text in any letter case.
	Search string
	// Marked keeps those that have messages.
	Marked bool
}

// Arrangement is how the table is arranged.
func (t *Table) Arrangement() Arrangement { return t.arrangement }

// Arranged returns all the table's records in another arrangement.
func (t *Table) Arranged(ctx context.Context, a Arrangement) (*Table, error) {
	arranged := *t
	if arranged.arrangement, arranged.order = a, nil; len(a.Sort) == 0 && a.Search == "" && !a.Marked {
		return &arranged, nil
	}
	port, number := numbered(t.scan())
	arranged.order = []int{}
	_, err := engine.Run(ctx, []*plan.Node{watch(arranged.arrange(port), []int{number}, func(b *column.Batch) {
		for _, n := range b.Columns[0].Values {
			arranged.order = append(arranged.order, int(n-1))
		}
	})}, engine.Options{Preview: true})
	return &arranged, err
}

func (t *Table) scan() plan.Port { return scanOf(t.kept, t.kept.Types(), firstColumns(len(t.layout))) }

func (t *Table) arrange(port plan.Port) plan.Port {
	if search := t.arrangement.Search; search != "" {
		var found *expr.Expr
		for i, field := range t.layout {
			holds := expr.Must("Contains", expr.Fold(asText(expr.Column(i, field.Type))), expr.Fold(expr.Text(search)))
			if i > 0 {
				holds = expr.Must("or", found, holds)
			}
			found = holds
		}
		port = where(port, found)
	}
	if t.arrangement.Marked {
		status := expr.Column(len(port.Types())+plan.Description.Index("status"), column.Text.Type())
		port = where(plan.New(plan.Describe{}, port).Port(0), expr.Must("<>", status, expr.Text("ok")))
	}
	if len(t.arrangement.Sort) > 0 {
		port = plan.New(plan.Sort{Ordering: plan.Ordering{Keys: t.arrangement.Sort}}, port).Port(0)
	}
	return port
}

// whole refuses a table that lacks records.
func (t *Table) whole() error {
	if t.Cut() {
		return fmt.Errorf("there is room for only the first %d records; a destination can write them all", t.state.Rows)
	}
	return nil
}

// Write sends the records that the table shows to a view, in their order.
func (t *Table) Write(ctx context.Context, view View) error {
	if err := t.whole(); err != nil {
		return err
	}
	_, err := engine.Run(ctx, []*plan.Node{plan.New(view.write(t.layout), t.arrange(t.scan()))}, engine.Options{Preview: true})
	return err
}

// exportKinds are the destinations that need no settings.
var exportKinds = []string{"delimited-destination", "excel-destination", "json-destination", "xml-destination", "parquet-destination"}

// Export writes the records that the table shows, in their order, as a new destination for such a file would.
func (t *Table) Export(ctx context.Context, path string) error {
	i := slices.IndexFunc(exportKinds, func(name string) bool {
		return slices.Contains(component.Find(name).Extensions, strings.ToLower(filepath.Ext(path)))
	})
	if i < 0 {
		return fmt.Errorf("cannot tell the format of %s; end its name in .csv, .xlsx, .json, .jsonl, .xml or .parquet", filepath.Base(path))
	} else if err := t.whole(); err != nil {
		return err
	}
	in := component.Stream{Port: t.arrange(t.scan())}
	for c, field := range t.layout {
		in.Fields = append(in.Fields, component.Field{Field: field.Plain(), Column: c})
	}
	kind, object := component.Find(exportKinds[i]), &dataflow.Object{Name: "Export", Kind: exportKinds[i]}
	env := &component.Environment{Context: ctx, Bindings: map[string]string{object.Name: path}, Writes: new(component.Writes)}
	lowered := kind.Lower(env, component.Request{Object: object, Ports: kind.Ports(env, object), Inputs: map[string]component.Stream{"": in}})
	if lowered.Failed() {
		return Problems(lowered.Problems)
	}
	_, err := engine.Run(ctx, []*plan.Node{lowered.File}, engine.Options{})
	return err
}
