package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/windows"
)

// Open opens a file that exists, without standing in the way of Replace. Unlike
// os.OpenFile, a Root shares the right to delete.
func Open(path string, flag int) (*os.File, error) {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(filepath.Base(path), flag, 0)
}

// SyncDir does nothing: Windows cannot sync a folder.
func SyncDir(string) error { return nil }

// Private keeps a file, or a folder and all in it, from other users. Windows
// ignores modes, so it gets a list that admits only this user, the system and
// administrators, in place of the one that it inherited.
func Private(path string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + user.User.Sid.String() + ")(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)")
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err == nil {
		const what = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
		err = windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, what, nil, nil, list, nil)
	}
	if err != nil && !errors.Is(err, errors.ErrUnsupported) { // FAT has no users
		return &fs.PathError{Op: "keep other users from", Path: path, Err: err}
	}
	return nil
}

func mkdir(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return Private(dir)
}

// rename goes through a Root, which can replace an open file. It outwaits a
// virus scanner or an indexer that has either file for a moment.
func rename(from, to string) error {
	root, err := os.OpenRoot(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer root.Close()
	for wait := time.Millisecond; ; wait *= 2 {
		err := root.Rename(filepath.Base(from), filepath.Base(to))
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || wait > time.Second {
			return err
		}
		time.Sleep(wait)
	}
}
