package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"sluice/dataflow/component"
	"sluice/dataflow/meaning"
)

func (c console) modelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "model", Short: "List the models for AI Match, the default first", Args: cobra.NoArgs}
	cmd.RunE = func(*cobra.Command, []string) error {
		table := aligned(c.out)
		for _, model := range meaning.Models() {
			where := "not downloaded"
			if model.Present() {
				where = model.Folder()
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", model.Name, humanize.Bytes(uint64(model.Size())), model.About, where)
		}
		return table.Flush()
	}
	cmd.AddCommand(&cobra.Command{
		Use: "download [NAME]", Short: "Download a model from Hugging Face, or check and repair one that is there", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			name := append(args, "")[0]
			if model, known := meaning.Find(name); known {
				return c.download(model)
			}
			var names []string
			for _, model := range meaning.Models() {
				names = append(names, model.Name)
			}
			return errors.New(component.Unknown("model", name, names))
		},
	})
	return cmd
}

func (c console) download(model meaning.Model) error {
	ctx, stop := interruptible()
	defer stop()
	if !model.Present() {
		c.tell("Downloading %s from %s", humanize.Bytes(uint64(model.Size())), model.Address())
	}
	terminal := io.Discard
	if c.watched {
		terminal = c.err
	}
	bar := progressbar.NewOptions64(model.Size(), progressbar.OptionSetWriter(terminal), progressbar.OptionSetWidth(30),
		progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	err := model.Download(ctx, func(done int64) { _ = bar.Set64(done) }) // a terminal that is gone stops no download
	_ = bar.Clear()
	if ctx.Err() != nil {
		c.tell("The download was stopped.")
		return exit(interrupted)
	} else if err != nil {
		return c.fail(ctx, "", err)
	}
	c.tell("The model is in %s", model.Folder())
	return nil
}
