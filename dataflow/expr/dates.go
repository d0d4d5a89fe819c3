package expr

import (
	"fmt"

	"sluice/dataflow/column"
)

func init() {
	define("Dates", []*Function{{
		Name: "Today", Signature: "Today()", Aliases: []string{"Current_Date"},
		Help:     "The date at the start of the run, on this machine's clock.",
		Examples: []Example{{`Today() = DateOf(Now())`, "true"}},
		now:      func(moment int64) *Expr { return Must("DateOf", plain(column.DateTime, moment)) },
	}, {
		Name: "Now", Signature: "Now()", Aliases: []string{"GetDate", "Current_Timestamp"},
		Help:     "The date and time at the start of the run, on this machine's clock.",
		Examples: []Example{{`Now() >= Today()`, "true"}},
		now:      func(moment int64) *Expr { return plain(column.DateTime, moment) },
	}, {
		Name: "Date", Signature: "Date(year, month, day)", Aliases: []string{"MakeDate"},
		Help:     "The date with these parts. One that does not exist is an error.",
		Examples: []Example{{`Date(2024, 2, 29)`, "2024-02-29"}},
		sql:      "IF(abs($1) < 1E4, unix_date(make_date($int1, $int2, $int3)), NULL)",
		takes:    []param{anInteger, anInteger, anInteger}, gives: column.Date, fails: true,
		each: func(r *row) {
			if days, ok := column.Days(int(r.integer(0)), int(r.integer(1)), int(r.integer(2))); ok {
				r.setInteger(days)
			} else {
				r.fail(fmt.Sprintf("there is no date with year %d, month %d and day %d", r.integer(0), r.integer(1), r.integer(2)))
			}
		},
	}, {
		Name: "DateOf", Signature: "DateOf(datetime)",
		Help:     "The date, without the time of day.",
		Examples: []Example{{`DateOf("2024-01-31 23:59:00")`, "2024-01-31"}},
		sql:      "$days1",
		takes:    []param{aDate}, gives: column.Date, each: func(r *row) { r.setInteger(r.days(0)) },
	}, {
		Name: "Year", Signature: "Year(date)", Help: "The year of a date.",
		Examples: []Example{{`Year("2024-01-31")`, "2024"}},
		sql:      "year($date1)",
		takes:    []param{aDate}, gives: column.Integer, each: datePart(func(year, _, _ int) int { return year }),
	}, {
		Name: "Quarter", Signature: "Quarter(date)", Help: "The quarter of the year, from 1 to 4.",
		Examples: []Example{{`Quarter("2024-06-30")`, "2"}},
		sql:      "quarter($date1)",
		takes:    []param{aDate}, gives: column.Integer, each: datePart(func(_, month, _ int) int { return (month + 2) / 3 }),
	}, {
		Name: "Month", Signature: "Month(date)", Help: "The month, from 1 to 12.",
		Examples: []Example{{`Month("2024-01-31")`, "1"}},
		sql:      "month($date1)",
		takes:    []param{aDate}, gives: column.Integer, each: datePart(func(_, month, _ int) int { return month }),
	}, {
		Name: "Day", Signature: "Day(date)", Help: "The day of the month, from 1 to 31.",
		Examples: []Example{{`Day("2024-01-31")`, "31"}},
		sql:      "day($date1)",
		takes:    []param{aDate}, gives: column.Integer, each: datePart(func(_, _, day int) int { return day }),
	}, {
		Name: "DayOfWeek", Signature: "DayOfWeek(date)", Aliases: []string{"Weekday"},
		Help:     "The day of the week, from 1 for Monday to 7 for Sunday.",
		Examples: []Example{{`DayOfWeek("2024-01-01")`, "1"}, {`DayOfWeek("1969-12-28")`, "7"}},
		sql:      "weekday($date1) + 1",
		takes:    []param{aDate}, gives: column.Integer,
		each: ofDays(func(days int64) int64 { return weekday(days) + 1 }),
	}, {
		Name: "Hour", Signature: "Hour(time)", Help: "The hour, from 0 to 23.",
		Examples: []Example{{`Hour("2024-01-31 20:05:09")`, "20"}},
		sql:      "$clock1 div 3600000000",
		takes:    []param{aClock}, gives: column.Integer, each: func(r *row) { r.setInteger(r.clock() / column.Hour) },
	}, {
		Name: "Minute", Signature: "Minute(time)", Help: "The minute, from 0 to 59.",
		Examples: []Example{{`Minute("20:05:09")`, "5"}},
		sql:      "$clock1 div 60000000 % 60",
		takes:    []param{aClock}, gives: column.Integer, each: func(r *row) { r.setInteger(r.clock() / column.Minute % 60) },
	}, {
		Name: "Second", Signature: "Second(time)", Help: "The whole second, from 0 to 59.",
		Examples: []Example{{`Second("20:05:09.75")`, "9"}},
		sql:      "$clock1 div 1000000 % 60",
		takes:    []param{aClock}, gives: column.Integer, each: func(r *row) { r.setInteger(r.clock() / column.Second % 60) },
	}, {
		Name: "AddDays", Signature: "AddDays(date, days)", Aliases: []string{"DateAdd"},
		Help:     "A date some days later, or earlier if they are negative.",
		Examples: []Example{{`AddDays("2024-02-28", 2)`, "2024-03-01"}, {`AddDays("2024-01-01 08:00", -1)`, "2023-12-31 08:00:00"}},
		sql:      "try_add($1, try_multiply($2, $day1))",
		takes:    []param{aDate, anInteger}, fails: true, bind: typeOfFirst,
		each: func(r *row) { r.moveTo(r.days(0) + r.period(1)) },
	}, {
		Name: "AddMonths", Signature: "AddMonths(date, months)", Aliases: []string{"EDate"},
		Help:     "A date some months later. A day that the month lacks becomes its last.",
		Examples: []Example{{`AddMonths("2024-01-31", 1)`, "2024-02-29"}, {`AddMonths("2024-01-15", -13)`, "2022-12-15"}},
		sql:      "IF($2 BETWEEN -2E5 AND 2E5, unix_date(add_months($date1, $int2)) * $day1 + $clock1, NULL)",
		takes:    []param{aDate, anInteger}, fails: true, bind: typeOfFirst,
		each: func(r *row) { r.moveTo(addMonths(r.days(0), r.period(1))) },
	}, {
		Name: "AddYears", Signature: "AddYears(date, years)",
		Help:     "A date some years later. 29 February becomes the 28th where it must.",
		Examples: []Example{{`AddYears("2024-02-29", 1)`, "2025-02-28"}},
		sql:      "IF($2 BETWEEN -1E4 AND 1E4, unix_date(add_months($date1, 12 * $int2)) * $day1 + $clock1, NULL)",
		takes:    []param{aDate, anInteger}, fails: true, bind: typeOfFirst,
		each: func(r *row) { r.moveTo(addMonths(r.days(0), 12*r.period(1))) },
	}, {
		Name: "DaysBetween", Signature: "DaysBetween(start, end)", Aliases: []string{"Days", "DateDif", "DateDiff"},
		Help:     "The days from one date to another, whatever their times of day.",
		Examples: []Example{{`DaysBetween("2024-02-01", "2024-03-01")`, "29"}},
		sql:      "$days2 - $days1",
		takes:    []param{aDate, aDate}, gives: column.Integer, each: func(r *row) { r.setInteger(r.days(1) - r.days(0)) },
	}, {
		Name: "StartOfMonth", Signature: "StartOfMonth(date)", Help: "The first day of a date's month.",
		Examples: []Example{{`StartOfMonth("2024-02-10")`, "2024-02-01"}},
		sql:      "$days1 + 1 - day($date1)",
		takes:    []param{aDate}, gives: column.Date, each: dayOfMonth(func(_, _ int) int { return 1 }),
	}, {
		Name: "EndOfMonth", Signature: "EndOfMonth(date, [months])", Aliases: []string{"EOMonth", "Last_Day"}, Help: "The last day of a date's month, or of one that many months later.",
		Examples: []Example{{`EndOfMonth("2024-02-10")`, "2024-02-29"}, {`EndOfMonth("2011-01-01", -3)`, "2010-10-31"}},
		sql:      "unix_date(last_day($date1))",
		takes:    []param{aDate, anInteger}, defaults: []*Expr{Integer(0)}, gives: column.Date, each: dayOfMonth(column.DaysInMonth),
		bind: func(e *Expr) error {
			if months := e.Args[1]; !months.isConstant() || months.Value.Values[0] != 0 {
				return meaning("EndOfMonth(AddMonths(a, b))")(e)
			}
			return nil
		},
	}})
}

func typeOfFirst(e *Expr) error {
	e.Type = e.Args[0].Type
	return nil
}

// days returns the date of an argument, as days since 1970.
func (r *row) days(arg int) int64 {
	if r.kind(arg) == column.Date {
		return r.integer(arg)
	}
	days, _ := column.SplitMoment(r.integer(arg))
	return days
}

// clock returns the time of day of the first argument.
func (r *row) clock() int64 {
	_, micros := column.SplitMoment(r.integer(0))
	return micros
}

// period returns a count of days or months, held where it leaves the calendar but cannot overflow.
func (r *row) period(arg int) int64 { return min(max(r.integer(arg), -1e8), 1e8) }

// moveTo sets the result to the first argument on another day.
func (r *row) moveTo(days int64) {
	if r.setDays(days); r.kind(0) != column.Date && !r.to.IsNull(r.i) {
		r.setInteger(days*column.Day + r.clock())
	}
}

func (r *row) setDays(days int64) {
	if r.setInteger(days); days < column.FirstDay || days > column.LastDay {
		r.fail(dateRange)
	}
}

func addMonths(days, months int64) int64 {
	year, month, day := column.Civil(days)
	total := year*12 + month - 1 + int(months)
	year, month = total/12, total%12+1
	if days, ok := column.Days(year, month, min(day, column.DaysInMonth(year, month))); ok {
		return days
	}
	return column.LastDay + 1
}

func datePart(part func(year, month, day int) int) func(*row) {
	return func(r *row) { r.setInteger(int64(part(column.Civil(r.days(0))))) }
}

func dayOfMonth(day func(year, month int) int) func(*row) {
	return func(r *row) {
		year, month, _ := column.Civil(r.days(0))
		days, _ := column.Days(year, month, day(year, month))
		r.setInteger(days)
	}
}
