package archive

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/ledger"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/render"
)

// An inspection holds a pack's files to its entries.
type inspection struct {
	*pack
	fsys fs.FS
	left map[string]int64 // the sizes of the files that nothing has accounted for yet
}

func verifyPack(fsys fs.FS, outside []byte) (ledger.Report, error) {
	pk, err := readPack(fsys, outside)
	if err != nil {
		return ledger.Report{}, err
	}
	if !pk.report.OK() {
		pk.report.Passed = false
		pk.report.Notes = append(pk.report.Notes, "The pack's files and summary were not checked, because they are checked against the entries.")
		return pk.report, nil
	}
	in := inspection{pk, fsys, map[string]int64{}}
	for _, check := range []func() error{in.list, in.checkFiles, in.checkVersions, in.checkSummary} {
		if err := check(); err != nil {
			return ledger.Report{}, err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(in.left)) {
		if strings.Contains(name, "/") {
			in.fault(name, "no entry names it: it was added, or the entry that names it was cut off")
		} else if !slices.Contains([]string{ledger.EntriesFile, ledger.PayloadsFile, ledger.ProofsFile, ledger.CheckpointFile, ledger.KeysFile}, name) {
			pk.report.Notes = append(pk.report.Notes, render.Line(name)+" is no part of the pack, and nothing vouches for it.")
		}
	}
	pk.report.Passed = len(pk.report.Faults) == 0
	return pk.report, nil
}

func (in inspection) fault(name, problem string) {
	in.report.Faults = append(in.report.Faults, ledger.Fault{Code: ledger.CodeFile, File: render.Line(name), Problem: problem})
}

func (in inspection) list() error {
	return fs.WalkDir(in.fsys, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		if !d.Type().IsRegular() {
			in.fault(name, "is not a regular file")
			return nil
		}
		info, err := d.Info()
		if err == nil {
			in.left[name] = info.Size()
		}
		return err
	})
}

// expect holds one file to a size and a hash.
func (in inspection) expect(name string, size int64, hash, problem string) error {
	got, ok := in.left[name]
	if delete(in.left, name); !ok {
		in.fault(name, "is missing")
		return nil
	}
	f, err := in.fsys.Open(name)
	if err != nil {
		return err
	}
	h := sha256.New()
	_, err = io.Copy(h, io.LimitReader(f, size))
	if got != size || hex.EncodeToString(h.Sum(nil)) != hash {
		in.fault(name, problem)
	}
	return errors.Join(err, f.Close())
}

func (in inspection) checkFiles() error {
	for _, d := range in.dossiers {
		for _, f := range enclosures(d) {
			if err := in.expect(f.path, f.Size, f.SHA256, "does not have the hash that its entry gives"); err != nil {
				return err
			}
		}
	}
	// A file manager leaves these in any folder that is looked at.
	maps.DeleteFunc(in.left, func(name string, _ int64) bool {
		return slices.Contains([]string{".DS_Store", "Thumbs.db", "desktop.ini"}, path.Base(name))
	})
	return nil
}

// take reads a small file, or returns nil if it is missing or too large.
func (in inspection) take(name string) ([]byte, error) {
	size, ok := in.left[name]
	if delete(in.left, name); !ok || size > 2*pods.MaxFileSize {
		return nil, nil
	}
	return fs.ReadFile(in.fsys, name)
}

func (in inspection) checkVersions() (err error) {
	for _, hash := range slices.Sorted(maps.Keys(in.versions)) {
		dir, files := versionsFolder+"/"+hash, pods.Files{}
		for name := range in.left {
			if within, ok := strings.CutPrefix(name, dir+"/"); ok {
				if files[within], err = in.take(name); err != nil {
					return err
				}
			}
		}
		if !in.takeVersion(hash, files) {
			in.fault(dir, "is missing, or is not the version that the entries name")
		}
	}
	return nil
}

func (in inspection) checkSummary() error {
	data, err := in.take(manifestFile)
	if err != nil {
		return err
	}
	var m manifest
	err = json.NewDecoder(bytes.NewReader(data)).Decode(&m)
	for _, date := range []string{m.From, m.To} {
		if _, bad := time.Parse(time.DateOnly, date); bad != nil && m.From+m.To != "" {
			err = bad
		}
	}
	if err != nil || m.Format != packFormat {
		in.fault(manifestFile, fmt.Sprintf("is missing, malformed, or not of format %d, so the summary cannot be checked", packFormat))
		delete(in.left, summaryFile)
		return nil //nolint:nilerr // it is a fault of the pack
	}
	want := in.summary(m)
	return in.expect(summaryFile, int64(len(want)), fmt.Sprintf("%x", sha256.Sum256(want)), "is not what the entries and versions give")
}
