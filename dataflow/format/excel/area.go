package excel

import (
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// An Area is the part of a sheet that holds a table. Rows and columns count from 1.
// The zero Area leaves it to the sheet.
type Area struct{ Left, Top, Right, Bottom int }

// ParseArea reads a first cell such as B3, a range such as B3:F20, or "".
func ParseArea(text string) (Area, error) {
	if text = strings.TrimSpace(text); text == "" {
		return Area{}, nil
	}
	first, last, isRange := strings.Cut(text, ":")
	a := Area{Right: MaxColumns, Bottom: MaxRows}
	var err error
	if a.Left, a.Top, err = excelize.CellNameToCoordinates(first); err == nil && isRange {
		a.Right, a.Bottom, err = excelize.CellNameToCoordinates(last)
	}
	if err != nil || a.Right < a.Left || a.Bottom < a.Top {
		return Area{}, fmt.Errorf("%q is neither a cell such as B3 nor a range such as B3:F20", text)
	}
	return a, nil
}

func (a Area) orAll() Area {
	if a == (Area{}) {
		return Area{1, 1, MaxColumns, MaxRows}
	}
	return a
}

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row)
	return name
}
