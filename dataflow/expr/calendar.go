package expr

import (
	"fmt"
	"slices"
	"strings"

	"sluice/dataflow/column"
)

// These functions know weeks, quarters, years and working days.
func init() {
	const holidays = ` Each holiday is a date, or fixed text that lists ISO dates between commas.`
	noHoliday := []*Expr{Null(column.Type{})}
	define("Calendar", []*Function{{
		Name: "DayOfYear", Signature: "DayOfYear(date)", Help: "The day of the year, from 1 to 366.",
		Examples: []Example{{`DayOfYear("2024-12-31")`, "366"}},
		sql:      "dayofyear($date1)",
		takes:    []param{aDate}, gives: column.Integer, each: ofDays(dayOfYear),
	}, {
		Name: "IsoWeek", Signature: "IsoWeek(date)", Aliases: []string{"IsoWeekNum", "WeekNum", "Week"},
		Help:     "The week of the year, from 1 to 53. Weeks start on Monday, and week 1 holds the year's first Thursday.",
		Examples: []Example{{`IsoWeek("2021-01-03")`, "53"}, {`IsoWeek("2024-12-30")`, "1"}},
		sql:      "weekofyear($date1)",
		takes:    []param{aDate}, gives: column.Integer, each: ofDays(func(days int64) int64 { return (dayOfYear(days-weekday(days)+3) + 6) / 7 }),
	}, {
		Name: "IsoYear", Signature: "IsoYear(date)", Aliases: []string{"WeekYear"}, Help: "The year that a date's IsoWeek belongs to.",
		Examples: []Example{{`IsoYear("2021-01-03")`, "2020"}, {`IsoYear("2024-12-30")`, "2025"}},
		takes:    []param{aDate}, bind: meaning("Year(AddDays(a, 4 - DayOfWeek(a)))"),
	}, {
		Name: "DaysInMonth", Signature: "DaysInMonth(date)", Help: "The length of a date's month.",
		Examples: []Example{{`DaysInMonth("2024-02-10")`, "29"}},
		sql:      "day(last_day($date1))",
		takes:    []param{aDate}, gives: column.Integer, each: datePart(func(year, month, _ int) int { return column.DaysInMonth(year, month) }),
	}, {
		Name: "IsLeapYear", Signature: "IsLeapYear(year)", Help: "Whether a year has a 29 February.",
		Examples: []Example{{`IsLeapYear(2000)`, "true"}, {`IsLeapYear(1900)`, "false"}},
		sql:      "($1 % 4 = 0 AND ($1 % 100 <> 0 OR $1 % 400 = 0)) IS TRUE", sqlDoubt: Never,
		takes: []param{anInteger}, gives: column.Boolean, kernel: condition(func(r *row) { r.setBool(column.DaysInMonth(int(r.integer(0)), 2) == 29) }),
	}, {
		Name: "StartOfWeek", Signature: "StartOfWeek(date, [first])", Help: "The first day of a date's week: Monday, or another day as DayOfWeek counts them.",
		Examples: []Example{{`StartOfWeek("2024-03-03")`, "2024-02-26"}, {`StartOfWeek("2024-03-03", 7)`, "2024-03-03"}},
		sql:      "IF($2 BETWEEN 1 AND 7, $days1 - (weekday($date1) + 8 - $2) % 7, NULL)",
		takes:    []param{aDate, anInteger}, defaults: []*Expr{Integer(1)}, gives: column.Date, fails: true,
		each: func(r *row) {
			if r.within(1, 1, 7, "first day") {
				r.setDays(r.days(0) - (weekday(r.days(0))+8-r.integer(1))%7)
			}
		},
	}, {
		Name: "StartOfQuarter", Signature: "StartOfQuarter(date)", Help: "The first day of a date's quarter.",
		Examples: []Example{{`StartOfQuarter("2024-06-30")`, "2024-04-01"}},
		takes:    []param{aDate}, bind: meaning("Date(Year(a), 3 * Quarter(a) - 2, 1)"),
	}, {
		Name: "EndOfQuarter", Signature: "EndOfQuarter(date)", Help: "The last day of a date's quarter.",
		Examples: []Example{{`EndOfQuarter("2024-04-01")`, "2024-06-30"}},
		takes:    []param{aDate}, bind: meaning("EndOfMonth(StartOfQuarter(a), 2)"),
	}, {
		Name: "StartOfYear", Signature: "StartOfYear(date)", Help: "1 January of a date's year.",
		Examples: []Example{{`StartOfYear("2024-06-30")`, "2024-01-01"}},
		takes:    []param{aDate}, bind: meaning("Date(Year(a), 1, 1)"),
	}, {
		Name: "EndOfYear", Signature: "EndOfYear(date)", Help: "31 December of a date's year.",
		Examples: []Example{{`EndOfYear("2024-06-30")`, "2024-12-31"}},
		takes:    []param{aDate}, bind: meaning("Date(Year(a), 12, 31)"),
	}, {
		Name: "FiscalYear", Signature: "FiscalYear(date, first)", Help: "The fiscal year that starts in a month from 1 to 12, named after the year in which it ends.",
		Examples: []Example{{`FiscalYear("2023-10-01", 10)`, "2024"}, {`FiscalYear("2023-10-01", 1)`, "2023"}},
		sql:      "IF($2 BETWEEN 1 AND 12, year($date1) + (month($date1) - 1 + (13 - $2) % 12) div 12, NULL)",
		takes:    []param{aDate, anInteger}, gives: column.Integer, fails: true, each: fiscal(func(months int64) int64 { return months / 12 }),
	}, {
		Name: "FiscalQuarter", Signature: "FiscalQuarter(date, first)", Help: "The quarter of a fiscal year that starts in a month from 1 to 12.",
		Examples: []Example{{`FiscalQuarter("2024-03-31", 4)`, "4"}, {`FiscalQuarter("2024-04-01", 4)`, "1"}},
		sql:      "IF($2 BETWEEN 1 AND 12, (month($date1) + 12 - $2) % 12 div 3 + 1, NULL)",
		takes:    []param{aDate, anInteger}, gives: column.Integer, fails: true, each: fiscal(func(months int64) int64 { return months%12/3 + 1 }),
	}, {
		Name: "MonthsBetween", Signature: "MonthsBetween(start, end)", Help: "The whole months from one date to another, as AddMonths counts them. Negative if the end is earlier.",
		Examples: []Example{{`MonthsBetween("2024-01-15", "2024-03-14")`, "1"}, {`MonthsBetween("2024-01-31", "2024-02-29")`, "1"}, {`MonthsBetween("2024-03-14", "2024-01-15")`, "-1"}},
		sql:      monthsBetweenSQL,
		takes:    []param{aDate, aDate}, gives: column.Integer, each: func(r *row) { r.setInteger(monthsBetween(r.days(0), r.days(1))) },
	}, {
		Name: "YearsBetween", Signature: "YearsBetween(start, end)", Aliases: []string{"Age"}, Help: "The whole years from one date to another, such as an age.",
		Examples: []Example{{`YearsBetween("1990-06-15", "2024-06-14")`, "33"}, {`YearsBetween("1990-06-15", "2024-06-15")`, "34"}},
		sql:      monthsBetweenSQL + " div 12",
		takes:    []param{aDate, aDate}, gives: column.Integer, each: func(r *row) { r.setInteger(monthsBetween(r.days(0), r.days(1)) / 12) },
	}, {
		Name: "IsWeekend", Signature: "IsWeekend(date)", Help: "Whether a date is a Saturday or a Sunday.",
		Examples: []Example{{`IsWeekend("2024-03-02")`, "true"}},
		takes:    []param{aDate}, bind: meaning("DayOfWeek(a) > 5"),
	}, {
		Name: "WorkingDays", Signature: "WorkingDays(start, end, [holiday], ...)", Aliases: []string{"NetworkDays", "BusinessDays"},
		Help: "The days from Monday to Friday between two dates, both counted, less holidays. Negative if the end is earlier." + holidays,
		Examples: []Example{
			{`WorkingDays("2012-10-01", "2013-03-01")`, "110"}, {`WorkingDays("2012-10-01", "2013-03-01", "2012-11-22, 2012-12-04", Date(2013, 1, 21))`, "107"},
		},
		sqlOf: workingDaysSQL,
		takes: []param{aDate, aDate, anyValue}, defaults: noHoliday, repeats: true, gives: column.Integer, bind: bindHolidays,
		kernel: withHolidays(func(r *row, holidays []int64) {
			start, end := r.days(0), r.days(1)
			count := workingDaysBefore(max(start, end)+1, holidays) - workingDaysBefore(min(start, end), holidays)
			r.setInteger(count * (1 - 2*column.Bool(end < start)))
		}),
	}, {
		Name: "AddWorkingDays", Signature: "AddWorkingDays(date, days, [holiday], ...)", Aliases: []string{"Workday"},
		Help: "The date so many working days later, or earlier if they are negative." + holidays,
		Examples: []Example{
			{`AddWorkingDays("2008-10-01", 151)`, "2009-04-30"}, {`AddWorkingDays("2008-10-01", 151, "2008-11-26, 2008-12-04, 2009-01-21")`, "2009-05-05"},
			{`AddWorkingDays("2024-03-03", -1)`, "2024-03-01"},
		},
		sqlOf: addWorkingDaysSQL, sqlDoubt: "$result IS NULL AND $1 + $2 IS NOT NULL",
		takes: []param{aDate, anInteger, anyValue}, defaults: noHoliday, repeats: true, gives: column.Date, fails: true, bind: bindHolidays,
		kernel: withHolidays(func(r *row, holidays []int64) { r.setDays(addWorkingDays(r.days(0), r.period(1), holidays)) }),
	}, {
		Name: "Easter", Signature: "Easter(year)", Aliases: []string{"EasterSunday"}, Help: "Easter Sunday in the Gregorian calendar, from which other holidays are counted.",
		Examples: []Example{{`Easter(2024)`, "2024-03-31"}, {`Easter(2025) - 2`, "2025-04-18"}, {`Easter(1981)`, "1981-04-19"}},
		sql:      easterSQL,
		takes:    []param{anInteger}, gives: column.Date, fails: true,
		each: func(r *row) {
			if r.within(0, 1583, 9999, "year") {
				r.setInteger(easter(int(r.integer(0))))
			}
		},
	}})
}

func ofDays(compute func(days int64) int64) func(*row) {
	return func(r *row) { r.setInteger(compute(r.days(0))) }
}

// weekday is 0 for Monday, which the calendar's first day was.
func weekday(days int64) int64 { return (days - column.FirstDay) % 7 }

func dayOfYear(days int64) int64 {
	year, _, _ := column.Civil(days)
	first, _ := column.Days(year, 1, 1)
	return days - first + 1
}

// monthNumber counts months from the year 0.
func monthNumber(days int64) int64 {
	year, month, _ := column.Civil(days)
	return int64(12*year + month - 1)
}

func monthsBetween(start, end int64) int64 {
	if end < start {
		return -monthsBetween(end, start)
	}
	months := monthNumber(end) - monthNumber(start)
	return months - column.Bool(addMonths(start, months) > end)
}

// fiscal shifts a date's month number so that the fiscal year starts in January.
func fiscal(part func(months int64) int64) func(*row) {
	return func(r *row) {
		if r.within(1, 1, 12, "first month") {
			r.setInteger(part(monthNumber(r.days(0)) + (13-r.integer(1))%12))
		}
	}
}

// easter is the Sunday after the full moon that the Gregorian tables give.
func easter(year int) int64 {
	golden, century := year%19, year/100
	moon := (19*golden + 15 + century - century/4 - (8*century+13)/25) % 30
	moon -= (moon + golden/11) / 29
	equinox, _ := column.Days(year, 3, 21)
	full := equinox + int64(moon)
	return full + 7 - (weekday(full)+1)%7
}

const firstHoliday = 2 // among the arguments

// bindHolidays leaves one date for each holiday.
func bindHolidays(e *Expr) error {
	args := slices.Clone(e.Args[:firstHoliday])
	for i, given := range e.Args[firstHoliday:] {
		items := []*Expr{given}
		if given.Type.Kind == column.Text && given.isConstant() {
			items = nil
			for date := range strings.FieldsFuncSeq(given.Value.String(0), func(c rune) bool { return strings.ContainsRune(",; \n", c) }) {
				items = append(items, Text(date))
			}
		}
		for _, item := range items {
			date := aDate.fit(item)
			if date == nil {
				return &argumentError{firstHoliday + i, "a holiday is a date, not " + item.Type.Kind.Phrase() + conversionHint(item, column.Date)}
			}
			args = append(args, date)
		}
	}
	e.Args = args
	return nil
}

// withHolidays hands a function those of the row's holidays that fall from
// Monday to Friday, in order and each once. Null holidays are passed over.
func withHolidays(compute func(r *row, holidays []int64)) kernel {
	return func(s *step) *column.Vector {
		r, holidays := s.firstRow(), cached[[]int64](s)
		varying := slices.ContainsFunc(s.Args[firstHoliday:], func(e *Expr) bool { return e.Op != OpLiteral })
		r.to.SetNullsOf(r.in[0])
		r.to.SetNullsOf(r.in[1])
		for ; r.i < s.rows; r.i++ {
			if varying || r.i == 0 {
				days := (*holidays)[:0]
				for arg := firstHoliday; arg < len(r.in); arg++ {
					if !r.in[arg].IsNull(r.i) && weekday(r.days(arg)) < 5 {
						days = append(days, r.days(arg))
					}
				}
				slices.Sort(days)
				*holidays = slices.Compact(days)
			}
			if !r.to.IsNull(r.i) {
				compute(r, *holidays)
			}
		}
		return r.to
	}
}

// workingDaysBefore counts from the calendar's first day.
func workingDaysBefore(days int64, holidays []int64) int64 {
	earlier, _ := slices.BinarySearch(holidays, days)
	return (days-column.FirstDay)/7*5 + min(weekday(days), 5) - int64(earlier)
}

func addWorkingDays(start, count int64, holidays []int64) int64 {
	if count == 0 {
		return start
	}
	number := workingDaysBefore(start, holidays) + count // of the day, among working days
	if count > 0 {
		number = workingDaysBefore(start+1, holidays) + count - 1
	}
	// Each holiday up to the day pushes it on by one.
	for passed := 0; ; passed++ {
		days := column.FirstDay + (number+int64(passed))/5*7 + (number+int64(passed))%5
		if passed == len(holidays) || holidays[passed] > days {
			return days
		}
	}
}

const (
	monthsBetweenSQL = "IF($days2 < $days1, -1, 1) * transform(array(abs(12 * (year($date2) - year($date1)) + month($date2) - month($date1))), " +
		"x -> x - IF(add_months(least($date1, $date2), x) > greatest($date1, $date2), 1, 0))[0]"
	easterSQL = "IF($1 BETWEEN 1583 AND 9999, transform(array((19 * ($1 % 19) + 15 + $1 div 100 - $1 div 400 - (8 * ($1 div 100) + 13) div 25) % 30), " +
		"x -> unix_date(next_day(date_add(make_date($int1, 3, 21), CAST(x - (x + $1 % 19 div 11) div 29 AS INT)), 'Sunday')))[0], NULL)"
)

// holidaysSQL is the list of withHolidays.
func holidaysSQL(e *Expr) string {
	days := "CAST(NULL AS BIGINT)"
	for i := firstHoliday; i < len(e.Args); i++ {
		days += fmt.Sprint(", $days", i+1)
	}
	return fmt.Sprintf("sort_array(filter(array_distinct(array(%s)), x -> (x + %d) %% 7 < 5))", days, -column.FirstDay)
}

func workingDaysBeforeSQL(e *Expr, days string) string {
	return fmt.Sprintf("((%s + %d) div 7 * 5 + least((%[1]s + %[2]d) %% 7, 5) - size(filter(%s, x -> x < %[1]s)))", days, -column.FirstDay, holidaysSQL(e))
}

func workingDaysSQL(e *Expr) string {
	return "IF($1 + $2 IS NULL, NULL, IF($days2 < $days1, -1, 1) * (" + workingDaysBeforeSQL(e, "greatest($days1, $days2) + 1") + " - " + workingDaysBeforeSQL(e, "least($days1, $days2)") + "))"
}

func addWorkingDaysSQL(e *Expr) string {
	day := fmt.Sprintf("x div 5 * 7 + x %% 5 - %d", -column.FirstDay)
	return fmt.Sprintf("IF($2 = 0, $days1, aggregate(%s, %s + $int2 - IF($2 > 0, 1, 0), (x, y) -> IF(y > %s, x, x + 1), x -> %[3]s))",
		holidaysSQL(e), workingDaysBeforeSQL(e, "$days1 + IF($2 > 0, 1, 0)"), day)
}
