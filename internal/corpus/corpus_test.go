package corpus

import "testing"

func TestGradeCountsPairs(t *testing.T) {
	var s Set
	for _, thing := range []int{1, 1, 1, 2, 2, 3} {
		s.Rows = append(s.Rows, Row{Thing: thing})
	}
	// One row of the first thing is lost, the third thing is taken for it, and the second has no record at all.
	g := s.Grade([]int{7, 7, 8, 0, 0, 7})
	if want := (Grade{True: 4, Found: 3, Right: 1}); g != want || g.F1() != 2.0/7 {
		t.Errorf("got %+v with F1 %v, want %+v", g, g.F1(), want)
	}
}
