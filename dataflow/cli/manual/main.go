// Manual writes a manual page for each command into a folder. It is a program
// of its own, because its Markdown library would slow every start of Sluice.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"sluice/dataflow/cli"
)

const description = `Sluice is a desktop designer for dataflows, and the engine that runs them.
Without a command it opens the designer on the given flow files. Each command has a page of its own.

Data goes to standard output. Progress, problems, messages and the summary go to standard error.

# EXIT STATUS
**0**
: Success, also of a preview with record errors.

**1**
: A failed run or test, or a missing file, sheet, column or row.

**2**
: A wrong call, or an invalid flow.

**130**
: Stopped.

# FILES
These stand under the prefix of the installation, such as /usr.

*share/doc/sluice/README.md*
: The start of the full manual.

*share/sluice/flow.schema.json*
: The JSON Schema of flow files, for editors.`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: manual FOLDER")
	}
	root := cli.Command()
	root.InitDefaultCompletionCmd()
	root.Short, root.Long, root.DisableAutoGenTag = "design dataflows, and run them", description, true
	root.Example = "sluice examples gallery\nsluice run gallery/regional-summary/regional.flow"
	if err := doc.GenManTree(root, &doc.GenManHeader{Source: "Sluice " + cli.Version, Manual: "Sluice Manual"}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
