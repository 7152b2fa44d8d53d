package console

import (
	"fmt"
	"testing"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func TestTwoLevelsApprove(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.openCase("joiner", "receipt.txt", cafeReceipt)
	s.get("manager", "/").is(200, "/cases/"+id, "GBP 640.00", "Site Joiner")
	s.get("manager", "/cases/"+id).is(200, "read from receipt.txt, line 3", "Total: 640.00", "NOT authenticated", "8 Jan 2026").lacks("/inspect/cases")
	s.get("joiner", "/cases/"+id+"/document").is(404)
	own := s.get("joiner", "/cases/"+id)
	own.lacks("/decide")
	s.post("joiner", "/cases/"+id+"/decide", "word", "approve", "seen", own.field("seen")).is(422, "Nobody decides their own")

	s.do("manager", id, "decide", "word", "approve", "note", "<b>fine</b>").to()
	s.get("director", "/cases/"+id).is(200, "Workshop Manager", "&lt;b&gt;fine")
	s.do("director", id, "decide", "word", "approve").to()
	if via := s.stands(id, "done").Verdicts[1].Via; via.Channel != cases.Console {
		t.Fatalf("the verdict came by %+v", via)
	}
	s.get("joiner", "/cases/"+id+"/document").is(200, "%PDF-")
}

func TestAStalePageDecidesNothing(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.openCase("joiner", "receipt.txt", cafeReceipt)
	old := s.get("manager", "/cases/"+id).field("seen")
	s.do("joiner", id, "amend", "value.1.amount", "940", "value.1.date", "2026-01-02").to()
	for _, seen := range []string{old, ""} {
		s.post("manager", "/cases/"+id+"/decide", "word", "approve", "seen", seen, "note", "my words").is(409, "out of date", "940.00", ">my words<")
	}
	page := s.post("joiner", "/cases/"+id+"/amend", "seen", old, "value.1.amount", "640.00", "value.1.merchant", "Typed Late").is(409, "Typed Late")
	v := s.stands(id, "approval by manager")
	if page.field("value.1.amount") != "940.00" || len(v.Verdicts) > 0 || v.Case.Items[0].Values["date"].Source.Kind != cases.FromDocument {
		t.Fatalf("the case is %+v", v)
	}
}

func TestReturnAnswerAndWithdraw(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.fill("joiner", "key", "k", "@receipt.txt", "Corner Cafe\nDate: 2026-01-02\n", "@photo.gif", "GIF89a\x01\x00\x01\x00").caseID()
	s.get("joiner", "/cases/"+id).is(200, `alt="The picture photo.gif"`, `name="answer.1.amount"`, `name="supporting" value="photo.gif"`)
	s.do("joiner", id, "answer", "answer.1.amount", "a lot", "supporting", "photo.gif", "note", "kept").
		is(422, `value="a lot"`, `value="photo.gif" checked`, ">kept<")
	s.do("joiner", id, "answer", "answer.1.amount", "12.5", "supporting", "photo.gif").to()
	s.do("manager", id, "decide", "word", "return").is(422, "write a note")
	s.do("manager", id, "decide", "word", "return", "note", "Which job?").to()
	s.get("joiner", "/cases/"+id).is(200, "Returned by Workshop Manager: Which job?")
	s.do("joiner", id, "answer", "note", "The library", "value.1.category", "meals").to()
	if v := s.stands(id, "approval by manager"); v.Total != "12.50" || len(v.Items) != 1 || v.Items[0]["category"] != "meals" {
		t.Fatalf("the items are %v", v.Items)
	}
	s.do("joiner", id, "withdraw").to()
	s.stands(id, "closed")
}

func TestAnEditedDraftIsSavedBeforeItIsApproved(t *testing.T) {
	s := newSite(t, "support")
	id := s.openCase("customer@example.test", "help.txt", "Where is my bicycle?")
	s.do("desk", id, "answer", "answer.1.reply", "Hello.\r\nIt is coming.").to()
	s.do("lead", id, "decide", "word", "approve", "value.1.reply", "It has left.").is(422, "save the draft first", ">It has left.<")
	s.do("lead", id, "amend", "value.1.reply", "Hello.\r\nIt has left.").to()
	s.do("lead", id, "decide", "word", "approve", "value.1.reply", "Hello.\r\nIt has left.").to()
	if reply := s.stands(id, "done").Items[0]["reply"]; reply != "Hello.\nIt has left." {
		t.Fatalf("the reply is %q", reply)
	}
}

func TestTheOwnerReleasesAndSettles(t *testing.T) {
	s := newSite(t, "expenses")
	s.openCase("joiner", "first.txt", "Date: 2026-01-02\nTotal: 9.00")
	id := s.openCase("joiner", "second.txt", "Copy\nDate: 2026-01-02\nTotal: 9.00")
	s.get("lead", "/").is(200, "second.txt").lacks("first.txt")
	s.do("lead", id, "decide", "word", "release").to()
	s.get("manager", "/cases/"+id).is(200, "Released by lead")
	s.do("manager", id, "decide", "word", "approve").to()

	key := s.stands(id, "done").Deliveries[0].Key
	row, err := store.Cases.Get(t.Context(), s.Desk.Store, id)
	s.must(err)
	row.Value.Delivery(key).Status = cases.Unknown
	var change store.Change
	s.must(store.Cases.Put(&change, row))
	s.must(s.Desk.Store.Commit(t.Context(), change))
	s.get("manager", "/cases/"+id).is(200, "Unknown").lacks("/settle")
	s.do("lead", id, "settle", "key", key).is(422, "whether it arrived")
	s.do("lead", id, "settle", "key", key, "arrived", "true").to()
	if d := s.stands(id, "done").Deliveries[0]; d.Status != cases.Sent {
		t.Fatalf("the delivery is %s", d.Status)
	}
}

func TestTheInboxIsPagedOldestFirst(t *testing.T) {
	s := newSite(t, "expenses")
	for n := 1; n <= linesAPage+1; n++ {
		s.openCase("joiner", fmt.Sprintf("r%02d.txt", n), fmt.Sprintf("Date: 2026-01-02\nTotal: %d.00", n))
	}
	s.get("manager", "/?page=x").is(200, "r01.txt", "r25.txt", "?page=2").lacks("r26.txt")
	s.get("manager", "/?page=9").is(200, "r26.txt", "Page 2 of 2").lacks("r25.txt")
}

func TestASecondClickConfirmsAndAForwardedLinkDoesNot(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.openCase("joiner", "receipt.txt", cafeReceipt)
	seen := s.get("manager", "/cases/"+id).field("seen")
	s.post("manager", "/cases/"+id+"/decide", "word", "approve", "seen", seen).to()
	next := s.post("manager", "/cases/"+id+"/decide", "word", "approve", "seen", seen).to()
	s.get("manager", next).is(200, "Your approval is recorded")
	s.get("director", next).is(200).lacks("Your approval is recorded")
	if v := s.stands(id, "approval by director"); len(v.Verdicts) != 1 {
		t.Errorf("verdicts %+v", v.Verdicts)
	}
}

func TestANumberIsOfferedAsItsLocaleTypesIt(t *testing.T) {
	for locale, want := range map[string]string{"de-DE": "1,125", "en-US": "1.125"} {
		view := desk.View{
			Pod:  &pods.Pod{Charter: pods.Charter{Locale: locale, Job: pods.Job{Fields: []pods.Field{{Name: "hours", Type: pods.Number}}}}},
			Case: &cases.Case{Fields: cases.Values{"hours": {Text: "1.125"}}},
		}
		if got := spelt(view, pods.Ref{Field: "hours"}); got != want {
			t.Errorf("%s: %s, want %s", locale, got, want)
		}
	}
}
