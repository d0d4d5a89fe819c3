package assets

import (
	"bytes"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
)

func TestEveryIconTakesTheThemesColourAndItsSize(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(Dark)
	files, err := icons.ReadDir("icons")
	if err != nil || len(files) == 0 {
		t.Fatalf("no icons: %v", err)
	}
	for _, file := range files {
		drawing := string(IconAt(strings.TrimSuffix(file.Name(), ".svg"), Ink, 2*IconSize).Content())
		if !strings.Contains(drawing, `stroke="#e6e9f0" stroke-width="2.8"`) {
			t.Errorf("%s is not drawn with %s", file.Name(), drawnPen)
		}
	}
}

func TestAKindWithoutADrawingHasThePlainOne(t *testing.T) {
	test.NewTempApp(t)
	plain := Icon("object", Source).Content()
	if !bytes.Equal(Icon("new-kind", Source).Content(), plain) || bytes.Equal(Icon("filter", Source).Content(), plain) {
		t.Error("just the kinds without a drawing must have that of object")
	}
}

func TestNoFontReplacesCharacters(t *testing.T) {
	for _, font := range []fyne.Resource{regular, bold, italic} {
		for _, feature := range []string{"calt", "liga", "clig", "rlig"} {
			if bytes.Contains(font.Content(), []byte(feature)) {
				t.Errorf("%s has the feature %s", font.Name(), feature)
			}
		}
	}
}
