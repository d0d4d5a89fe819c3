package job

import (
	"fmt"
	"path/filepath"

	"sluice/dataflow/column"
	"sluice/dataflow/staged"
)

// A Move is a source's file that went to its archive folder.
type Move struct {
	Object string `json:"object"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// forgetReads makes sure that only what the next run reads is archived.
func (j *Job) forgetReads() {
	for o := range j.all() {
		o.own().Archive.Take()
	}
}

// archive moves the files that a successful run has read, for the sources that ask for that.
func (j *Job) archive(report *Report) (failed error) {
	moved := map[string]bool{}
	for o := range j.all() {
		object, mover := o.path, o.own().Archive
		for _, file := range mover.Take() {
			resolved := staged.Resolve(file.Path)
			if moved[resolved] {
				continue
			}
			switch to, err := mover.Move(file); {
			case err != nil:
				message := column.Message{Object: object, Cause: fmt.Sprintf("the outputs are written, but %s cannot be moved to %s: %v; move it before the next run", file.Path, mover.Folder, err)}
				if report.Errors, report.Messages = report.Errors+1, append(report.Messages, message); failed == nil {
					failed = message
				}
			case to == "":
				report.warn(object, filepath.Base(file.Path)+" has changed since it was read, so it is not moved")
			default:
				moved[resolved], report.Archived = true, append(report.Archived, Move{object, file.Path, to})
			}
		}
	}
	return failed
}
