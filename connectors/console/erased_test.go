package console

import (
	"testing"
	"time"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
)

func TestAnErasedCaseStillHasItsPages(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.openCase("joiner", "receipt.txt", cafeReceipt)
	s.do("manager", id, "decide", "word", "approve").to()
	s.do("director", id, "decide", "word", "approve").to()
	p := s.stands(id, "done").Pod
	owner := p.Owner().ID
	s.get(owner, "/cases/"+id).is(200, "Cafe")

	er := archive.Eraser{Place: archive.Place{Store: s.mesh.Desk.Store, Files: s.mesh.Desk.Files}, Versions: []*pods.Pod{p}, Case: id, Now: time.Now}
	plan, err := er.Plan(t.Context())
	s.must(err)
	_, err = er.Run(t.Context(), plan)
	s.must(err)
	for _, path := range []string{"/cases/" + id, "/inspect/cases/" + id, "/inspect/cases"} {
		s.get(owner, path).is(200, "(erased)").lacks("Cafe")
	}
	s.get(owner, "/cases/"+id+"/document").is(404)
}
