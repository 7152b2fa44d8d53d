package main

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/read"
)

func (a *app) submitCommand() *cobra.Command {
	var req desk.Request
	var set []string
	cmd := a.jsonFlag(&cobra.Command{
		Use:   "submit FILE...",
		Short: "Send in one request, from .eml, .json, .csv, .txt, .pdf or images",
		RunE: func(cmd *cobra.Command, paths []string) (err error) {
			if req.Set, err = typed(set, 0); err != nil {
				return err
			}
			if req.Uploads, err = uploads(paths); err != nil {
				return err
			}
			return a.submit(cmd.Context(), req)
		},
	})
	cmd.Flags().StringVar(&req.As, "as", "", "the requester's id or address")
	cmd.Flags().StringArrayVar(&set, "set", nil, "a value, as `FIELD=VALUE`; may be repeated")
	cmd.Flags().StringVar(&req.Key, "key", "", "a name for the request, so that a repeat opens no second case")
	cmd.Flags().BoolVar(&req.Rehearsal, "rehearsal", false, "reach nobody, and count in no check or record")
	return cmd
}

func (a *app) submit(ctx context.Context, req desk.Request) error {
	req.Via = viaTerminal()
	return a.writing(ctx, func(f *folder) error {
		p, err := a.start(ctx, f)
		if err != nil {
			return err
		}
		a.noteUnapplied(p)
		sums := summing(req.Uploads)
		receipt, err := f.Submit(ctx, req)
		if errors.Is(err, desk.ErrNoRequester) {
			return withHint(err, "add --as and the requester's id or address")
		}
		if err != nil {
			return err
		}
		for i, u := range req.Uploads {
			if first := slices.Index(sums, sums[i]); first < i {
				a.say("%s is the same file as %s, and counts once.", u.Name, req.Uploads[first].Name)
			}
		}
		if receipt.Repeat {
			a.say("This request came before, so no new case was opened. If it is a new one, give it a --key of its own.")
		} else {
			a.say("Stored as %s. If the pod is not running: %s", count(len(receipt.Cases), "case"), a.command("run --until-idle"))
		}
		if a.json {
			return a.printJSON(receipt)
		}
		a.print("%s", strings.Join(receipt.Cases, "\n"))
		return nil
	})
}

func typed(pairs []string, item int) ([]desk.Typed, error) {
	var all []desk.Typed
	for _, pair := range pairs {
		field, text, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--set %q is not FIELD=VALUE", pair)
		}
		ref := pods.Ref{Item: item, Field: strings.TrimSpace(field)}
		if number, name, ok := strings.Cut(ref.Field, "."); ok {
			n, err := strconv.Atoi(number)
			if err != nil || n < 1 {
				return nil, fmt.Errorf("--set %q is not FIELD=VALUE or ITEM.FIELD=VALUE, with items counted from 1", pair)
			}
			if item != 0 && item != n {
				return nil, fmt.Errorf("--set %q names item %d, and --item names %d: leave one out", pair, n, item)
			}
			ref = pods.Ref{Item: n, Field: name}
		}
		all = append(all, desk.Typed{Ref: ref, Text: text})
	}
	return all, nil
}

func uploads(paths []string) ([]read.Upload, error) {
	if len(paths) > read.MaxFiles {
		return nil, fmt.Errorf("the request has %d files, and the limit is %d files: send it in parts", len(paths), read.MaxFiles)
	}
	var all []read.Upload
	for _, path := range paths {
		load := func() ([]byte, error) { return readAtMost(path, read.MaxMailSize) }
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
			load = sync.OnceValues(load)
			if _, err := load(); err != nil {
				return nil, err
			}
		}
		all = append(all, read.Upload{Name: filepath.Base(path), Load: load})
	}
	return all, nil
}

// summing returns where each upload's checksum will be, once it has been loaded.
func summing(uploads []read.Upload) []uint64 {
	sums, seed := make([]uint64, len(uploads)), maphash.MakeSeed()
	for i, u := range uploads {
		uploads[i].Load = func() ([]byte, error) {
			data, err := u.Load()
			sums[i] = maphash.Bytes(seed, data)
			return data, err
		}
	}
	return sums
}

// readAtMost stops one byte past the limit: enough for whoever set it to refuse
// the file by name.
func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit+1))
}
