package preview

import (
	"context"
	"errors"
	"path/filepath"

	"sluice/dataflow/job"
)

// CanExport reports whether the grid has all the rows that it is going to have.
func (p *Panel) CanExport() bool { return p.HasRows() && p.phase == ended && p.err == nil && !p.Busy() }

// Export writes the rows as they are shown to a file, in the background. It calls done unless it is cancelled.
func (p *Panel) Export(path string, done func(rows int, err error)) {
	table, _ := p.Grid().Table().(*job.Table)
	if !p.CanExport() || table == nil {
		done(0, errors.New("the rows have changed meanwhile; export them again"))
		return
	}
	p.exporting = filepath.Base(path)
	p.exporter.Go(func(ctx context.Context, post func(func())) {
		err := table.Export(ctx, path)
		post(func() {
			p.exporting = ""
			p.update()
			done(table.Len(), err)
		})
	})
	p.update()
}
