// Package mailtest runs real mail servers on loopback, for tests.
package mailtest

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// patience is how long anything is waited for before the test fails.
const patience = time.Minute

// An IMAP is a Dovecot with one empty mailbox.
type IMAP struct {
	Addr     string // host:port
	IMAPURL  string
	User     string // also the mailbox's address
	Password string

	t   testing.TB
	dir string
}

// Dovecot starts a server that ends with the test, even one that crashes.
func Dovecot(t testing.TB) *IMAP {
	t.Helper()
	// Not t.TempDir: a socket's path must be short, and other users must get in.
	dir, err := os.MkdirTemp("/tmp", "dovecot")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.Chmod(dir, 0o777))
	free := listen(t)
	d := &IMAP{Addr: free.Addr().String(), User: "pod@example.com", Password: "dovecot-pa$sword", t: t, dir: dir}
	d.IMAPURL = "imap://" + d.Addr + "/INBOX"
	must(t, os.WriteFile(filepath.Join(dir, "users"), []byte(d.User+":{PLAIN}"+d.Password+"\n"), 0o644))
	must(t, os.WriteFile(d.conf(), []byte(d.config()), 0o644))
	must(t, free.Close())
	d.start()
	return d
}

func (d *IMAP) conf() string { return filepath.Join(d.dir, "dovecot.conf") }

func (d *IMAP) start() {
	// The shell ends its own process group once this process lets go of the pipe.
	cmd := exec.Command("sh", "-c", `"$0" -F -c "$1" 2>>"$2" & read _; kill -KILL 0`, program(d.t, "dovecot"), d.conf(), filepath.Join(d.dir, "log"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := cmd.StdinPipe()
	must(d.t, err)
	must(d.t, cmd.Start())
	d.t.Cleanup(func() {
		must(d.t, leash.Close())
		_ = cmd.Wait() // it was killed
	})
	tick := time.NewTicker(10 * time.Millisecond)
	defer tick.Stop()
	for deadline := time.Now().Add(patience); ; <-tick.C {
		c, err := d.signIn()
		if err == nil {
			must(d.t, c.Close())
			return
		}
		log, _ := os.ReadFile(filepath.Join(d.dir, "log"))
		if time.Now().After(deadline) || strings.Contains(string(log), "Fatal") {
			d.t.Fatalf("Dovecot did not start: %v\n%s", err, log)
		}
	}
}

func (d *IMAP) config() string {
	owner, err := user.Current()
	must(d.t, err)
	login := owner
	if owner.Uid == "0" { // Dovecot handles no mail and no login as root
		owner, err = user.Lookup("daemon")
		must(d.t, err)
		login, err = user.Lookup("nobody")
		must(d.t, err)
	}
	group, err := user.LookupGroupId(owner.Gid)
	must(d.t, err)
	version, err := exec.Command(program(d.t, "dovecot"), "--version").Output()
	must(d.t, err)
	text := config24
	if strings.HasPrefix(string(version), "2.3") {
		text = config23
	}
	_, port, _ := net.SplitHostPort(d.Addr)
	return strings.NewReplacer("DIR", d.dir, "PORT", port, "OWNER", owner.Username, "GROUP", group.Name, "LOGIN", login.Username).Replace(text + config)
}

const config23 = `mail_location = maildir:DIR/mail
disable_plaintext_auth = no
passdb {
  driver = passwd-file
  args = DIR/users
}
userdb {
  driver = static
  args = home=DIR/home
}
`

const config24 = `dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
mail_driver = maildir
mail_path = DIR/mail
mail_home = DIR/home
auth_allow_cleartext = yes
passdb passwd-file {
  passwd_file_path = DIR/users
}
userdb static {
}
`

const config = `base_dir = DIR/run
state_dir = DIR/state
log_path = DIR/log
protocols = imap
listen = 127.0.0.1
ssl = no
auth_failure_delay = 0
mail_fsync = never
mail_uid = OWNER
mail_gid = GROUP
first_valid_uid = 1
default_internal_user = OWNER
default_internal_group = GROUP
default_login_user = LOGIN
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = PORT
  }
}
`

func (d *IMAP) signIn() (*imapclient.Client, error) {
	c, err := imapclient.DialInsecure(d.Addr, nil)
	if err != nil {
		return nil, err
	}
	if err := c.Login(d.User, d.Password).Wait(); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// Client signs in as a person would who reads the same mailbox. Close it after use.
func (d *IMAP) Client() *imapclient.Client {
	d.t.Helper()
	c, err := d.signIn()
	must(d.t, err)
	return c
}

// Deliver puts mails in the inbox, in order.
func (d *IMAP) Deliver(raws ...[]byte) {
	d.t.Helper()
	d.DeliverAt(time.Now(), raws...)
}

// DeliverAt delivers mails as if they had arrived at another time.
func (d *IMAP) DeliverAt(at time.Time, raws ...[]byte) {
	d.t.Helper()
	c := d.Client()
	defer c.Close()
	for _, raw := range raws {
		cmd := c.Append("INBOX", int64(len(raw)), &imap.AppendOptions{Time: at})
		_, writeErr := cmd.Write(raw)
		closeErr := cmd.Close()
		_, err := cmd.Wait()
		must(d.t, cmp.Or(err, writeErr, closeErr))
	}
}

// Renumber gives the inbox a new UIDVALIDITY.
func (d *IMAP) Renumber(validity uint32) {
	d.t.Helper()
	out, err := exec.Command(program(d.t, "doveadm"), "-c", d.conf(), "mailbox", "update", "-u", d.User, "--uid-validity", fmt.Sprint(validity), "INBOX").CombinedOutput()
	if err != nil {
		d.t.Fatalf("doveadm: %v\n%s", err, out)
	}
}

func program(t testing.TB, name string) string {
	for _, dir := range []string{"", "/usr/sbin/", "/opt/homebrew/sbin/", "/usr/local/sbin/"} {
		if path, err := exec.LookPath(dir + name); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed. Run scripts/test, which installs it (on Debian: dovecot-imapd).", name)
	return ""
}

func listen(t testing.TB) net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return l
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
