package kit_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/kit"
	"sluice/ui/kit/kittest"
)

func TestOnlyTheLatestRequestAnswers(t *testing.T) {
	app := kittest.NewApp(t)
	var latest kit.Latest
	var answers []string
	posted := make(chan struct{})
	latest.Go(func(_ context.Context, post func(func())) {
		post(func() { answers = append(answers, "first") })
		close(posted)
	})
	<-posted // the answer is on its way when the next request comes
	latest.Go(func(_ context.Context, post func(func())) { post(func() { answers = append(answers, "second") }) })
	app.WaitFor("an answer", func() bool { return len(answers) > 0 })
	if !slices.Equal(answers, []string{"second"}) {
		t.Errorf("answers: %q", answers)
	}
}

func TestFitCutsOnlyWhatIsTooWide(t *testing.T) {
	kittest.NewApp(t)
	if got := kit.Fit("two\nlines", 200, assets.TextSize, fyne.TextStyle{}); got != "two lines" {
		t.Errorf("got %q", got)
	}
	for _, letter := range []string{"i", "W", "é"} {
		got := kit.Fit(strings.Repeat(letter, 100_000), 100, assets.TextSize, fyne.TextStyle{})
		if width := fyne.MeasureText(got, assets.TextSize, fyne.TextStyle{}).Width; width > 100.5 || width < 85 || !strings.HasSuffix(got, "…") {
			t.Errorf("%q is %v wide", got, width)
		}
	}
}

func TestARowSharesItsSpareRoom(t *testing.T) {
	kittest.NewApp(t)
	fixed, growing, last := kit.Sized(30, 10, kit.NewRule()), kit.Grow(kit.Sized(5, 20, kit.NewRule())), kit.Sized(40, 20, kit.NewRule())
	kit.Row(10, fixed, growing, last).Resize(fyne.NewSize(200, 20))
	if fixed.Position() != fyne.NewPos(0, 5) || growing.Size().Width != 110 || last.Position().X != 160 {
		t.Errorf("fixed at %v, growing %v, last at %v", fixed.Position(), growing.Size(), last.Position())
	}
}

func TestAnEntryPassesEnterAndEscapeToItsDialog(t *testing.T) {
	window := kittest.NewApp(t).NewWindow("")
	window.Resize(fyne.NewSize(600, 400))
	entry, accepted := kit.NewEntry(""), 0
	kit.ShowModal(window, entry, fyne.Size{}).OnAccept = func() { accepted++ }
	entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	if accepted != 1 || window.Canvas().Overlays().Top() != nil {
		t.Errorf("accepted %d times; still open: %v", accepted, window.Canvas().Overlays().Top() != nil)
	}
}
