package devjson

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/store"
)

const (
	writerDir = "DEVJSON_TEST_WRITER_DIR"
	stepsEach = 40
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(writerDir); dir != "" {
		if err := runWriter(dir, os.Args[1] == "forever"); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// runWriter extends one shared case, and prints the hash of each entry once it
// is committed.
func runWriter(dir string, forever bool) error {
	s, err := Open(dir)
	for done := 0; err == nil && (forever || done < stepsEach); {
		var head ledger.Head
		if head, err = step(context.Background(), s); err == nil {
			done++
			_, err = fmt.Println(head.Hash)
		} else if errors.Is(err, store.ErrStale) {
			err = nil
		}
	}
	return err
}

func step(ctx context.Context, s *Store) (ledger.Head, error) {
	currents, err := store.Currents.Get(ctx, s, store.CurrentKey)
	if err != nil {
		return ledger.Head{}, err
	}
	chain := ledger.Chain{Case: "shared", Head: currents.Value.Head}
	r, err := chain.Append(ledger.Event{Details: strings.Repeat("x", 20_000)})
	currents.Value.Head = chain.Head
	ch := store.Change{Entries: []ledger.Record{r}}
	if err := errors.Join(err, store.Currents.Put(&ch, currents)); err != nil {
		return ledger.Head{}, err
	}
	return chain.Head, s.Commit(ctx, ch)
}

func startWriter(t *testing.T, dir, mode string) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, mode)
	cmd.Env, cmd.Stderr = append(os.Environ(), writerDir+"="+dir), os.Stderr
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	return cmd, bufio.NewScanner(out)
}

func TestWritersInProcessesSurviveKills(t *testing.T) {
	const kills = 5
	dir := t.TempDir()
	first, firstOut := startWriter(t, dir, "finite")
	second, secondOut := startWriter(t, dir, "finite")
	acked := map[string]bool{}
	for round := range kills {
		victim, out := startWriter(t, dir, "forever")
		for n := 0; out.Scan(); n++ {
			if acked[out.Text()] = true; n == round {
				must(t, victim.Process.Kill())
			}
		}
		if victim.Wait() == nil {
			t.Fatal("the writer was not killed")
		}
	}
	for firstOut.Scan() {
		acked[firstOut.Text()] = true
	}
	for secondOut.Scan() {
		acked[secondOut.Text()] = true
	}
	must(t, errors.Join(first.Wait(), second.Wait()))

	s, total := open(t, dir), len(acked)
	var head ledger.Head
	for leaf, err := range s.Entries(t.Context(), store.EntryQuery{Case: "shared"}) {
		must(t, err)
		if e, err := leaf.Entry(); err != nil || e.Prev != head.Hash {
			t.Fatalf("entry %d does not follow the one before (%v)", leaf.N, err)
		}
		head = leaf.Head()
		delete(acked, head.Hash)
	}
	if len(acked) > 0 || total < 2*stepsEach+kills || head.N > int64(total+kills) {
		t.Errorf("%d entries were acknowledged, %d of them are lost, and %d are stored", total, len(acked), head.N)
	}
	current, err := store.Currents.Get(t.Context(), s, store.CurrentKey)
	must(t, err)
	if current.Rev != head.N || current.Value.Head != head {
		t.Errorf("the row is %+v, but the chain ends at %+v", current, head)
	}
}
