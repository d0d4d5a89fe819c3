package ui

import (
	"context"
	"path/filepath"

	"sluice/dataflow"
	"sluice/dataflow/job"
	"sluice/properties"
	"sluice/ui/kit"
)

// extractSubflow asks for a file. The picker asks before one is replaced.
func (e *editor) extractSubflow() {
	names := e.view.Board.Selected()
	pick := properties.Pick{Title: "Extract to a subflow", Start: filepath.Join(e.designer.lastFolder(), "subflow"+dataflow.Extension), Extensions: []string{dataflow.Extension}, Save: true}
	properties.PickFile(e.designer.window, pick, func(path string) { e.extractTo(path, names) })
}

func (e *editor) extractTo(path string, names []string) {
	if e.designer.editorOf(path) != nil {
		kit.Tell(e.designer.window, "Cannot extract to "+filepath.Base(path), "That flow is open. Choose another name.")
		return
	}
	laidOut, isSaved := new(dataflow.Flow).WithPlaces(e.laidOut).Canvas, e.hasFile()
	var x extraction
	var refusal error
	file := &extracted{path: path}
	e.workOut(func(ctx context.Context, flow *dataflow.Flow, options job.Options) (*dataflow.Flow, error) {
		written := path
		if isSaved {
			written = properties.NearPath(options.Folder, path)
		}
		if x, refusal = extract(ctx, flow.WithPlaces(laidOut), options, names, path, written); refusal == nil {
			refusal = file.write(x.inner)
		}
		return x.outer, nil
	}, func(outer *dataflow.Flow) {
		if refusal != nil {
			kit.Tell(e.designer.window, "Cannot extract to "+filepath.Base(path), kit.Sentence(refusal.Error())+"\n\nThe flow is as it was.")
			return
		}
		file.before = e.doc.Step()
		e.commit("Extract to Subflow", outer)
		file.after, e.extractions = e.doc.Step(), append(e.extractions, file)
		e.reveal(x.call)
		e.say("moved " + kit.Count(len(names), "object") + " to " + filepath.Base(path))
	})
}
