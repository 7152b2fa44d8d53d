package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/podwright/podwright/disk"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store"
)

func (a *app) casesCommand() *cobra.Command {
	var status string
	list := a.jsonFlag(&cobra.Command{
		Use: "list", Short: "List every case, oldest first", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.list(cmd.Context(), cases.Status(status)) },
	})
	list.Flags().StringVar(&status, "status", "", "only working, waiting, held, done, rejected or closed")
	show := a.jsonFlag(&cobra.Command{
		Use: "show ID", Short: "Show one case", Args: takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withCase(cmd.Context(), args[0], func(_ *folder, v desk.View) error {
				if a.json {
					return a.printJSON(v)
				}
				showCase(a.out, v)
				a.sayNext(v)
				return nil
			})
		},
	})
	fetch := a.jsonFlag(&cobra.Command{
		Use: "fetch ID DIR", Short: "Write out a case's files and its document", Args: takes(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withCase(cmd.Context(), args[0], func(f *folder, v desk.View) error {
				paths, err := fetchCase(cmd.Context(), f, v, args[1])
				if err != nil {
					return err
				}
				if v.Erased {
					a.say("The case was erased, with its files and any document.")
				} else if v.Document == nil {
					a.say("There is no document: the case is %s.", v.Case.State())
				}
				if a.json {
					return a.printJSON(paths)
				}
				for _, path := range paths {
					a.print("%s", path)
				}
				return nil
			})
		},
	})
	return group("cases", "List, show, fetch and export cases", list, show, fetch, a.booksCommand())
}

func (a *app) withCase(ctx context.Context, prefix string, do func(*folder, desk.View) error) error {
	return a.reading(ctx, func(f *folder) error {
		id, err := a.resolve(ctx, f, prefix)
		if err != nil {
			return err
		}
		v, err := f.Show(ctx, id)
		if err != nil {
			return err
		}
		return do(f, v)
	})
}

func (a *app) list(ctx context.Context, status cases.Status) error {
	known := []cases.Status{"", cases.Working, cases.Waiting, cases.Held, cases.Done, cases.Rejected, cases.Closed}
	if !slices.Contains(known, status) {
		return fmt.Errorf("there is no status %q: it is one of %v", status, known[1:])
	}
	return a.reading(ctx, func(f *folder) error {
		views, err := f.List(ctx, status)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.printJSON(views)
		case len(views) == 0:
			a.say("No cases.")
		default:
			listCases(a.out, views)
		}
		return nil
	})
}

// fetchCase writes the case's files into dir and returns their paths, the document first.
func fetchCase(ctx context.Context, f *folder, v desk.View, dir string) ([]string, error) {
	if err := disk.MkdirAll(dir); err != nil {
		return nil, err
	}
	paths := []string{}
	write := func(shelf store.Shelf, file cases.File) error {
		data, err := f.Files.Get(ctx, shelf, file.SHA256)
		if err != nil {
			return fmt.Errorf("fetch %s: %w", file.Name, err)
		}
		path := filepath.Join(dir, filepath.Base(file.Name))
		paths = append(paths, path)
		return writeNew(path, data)
	}
	for _, document := range []*cases.File{v.Document, v.Copy} {
		if document != nil {
			if err := write(store.Documents, *document); err != nil {
				return nil, err
			}
		}
	}
	for _, file := range v.Files {
		if err := write(store.Incoming, file); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// writeNew never replaces a file: the sender chose its name.
func writeNew(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
			return nil
		}
		return fmt.Errorf("%s exists with other content: fetch into an empty folder", path)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
