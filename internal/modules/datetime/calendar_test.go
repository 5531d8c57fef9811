package datetime

import "testing"

func TestCalendarAgreesWithGo(t *testing.T) {
	for ordinal := -400; ordinal < maxOrdinal+400; ordinal += 1 + max(ordinal, 0)>>18 {
		year, month, day := midnight(ordinal).Date()
		want := civil{year, int(month), day}
		if got := civilOf(ordinal); got != want || want.ordinal() != ordinal {
			t.Fatalf("day %d is %v, and %v is day %d", ordinal, got, want, want.ordinal())
		}
		wantYear, wantWeek := midnight(ordinal).ISOWeek()
		if year, week := isoWeek(ordinal); ordinal > 0 && (year != wantYear || week != wantWeek) {
			t.Fatalf("day %d is in week %d of %d, want %d of %d", ordinal, week, year, wantWeek, wantYear)
		}
	}
}
