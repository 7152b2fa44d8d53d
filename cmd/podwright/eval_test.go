//go:build unix

package main

import (
	"testing"

	"github.com/podwright/podwright/connectors/modeltest"
)

func TestEvalScoresAModelBehindTheFloorAndTheCaps(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, dir, "intake", "--starter", "expenses", "--yes")
	editPod(t, dir, "\nsystems:\n", "\nbudget: {turn: {calls: 2}, day: {calls: 2}}\nsystems:\n")
	putIn(t, dir, "labels.csv", "file,total\nstated.txt,12.50\nmade-up.txt,8.00\ncapped.txt,12.50\n")
	putIn(t, dir, "stated.txt", "Taxi, 3 April 2026\nFare 12.50")
	putIn(t, dir, "made-up.txt", "Bus, 4 April 2026\nFare 8.00")
	putIn(t, dir, "capped.txt", "Train, 5 April 2026\nFare 12.50")
	model := modeltest.New(t, func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: `{"amount":"12.50"}`} })

	out, _ := expect(t, 0, dir, model.Env(modeltest.OpenAI), "eval", dir)
	mentions(t, out, "read by openai/"+modeltest.ID, "amount      1      0      2", "count as asked:\n  capped.txt: ")
}
