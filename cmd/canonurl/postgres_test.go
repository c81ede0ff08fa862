package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const postgresPassword = "s3cret"

// postgresServer is a server of the test's own, on loopback.
type postgresServer struct {
	*pgx.Conn
	url  string
	port int
}

// postgresCommand prepares one of the server's programs, which refuse to run as root.
func postgresCommand(t *testing.T, dir, name string, args ...string) *exec.Cmd {
	t.Helper()
	path, err := exec.LookPath(name)
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name); len(debian) > 0 {
		path = debian[len(debian)-1]
	} else if err != nil {
		t.Skip("PostgreSQL is not installed: ", err)
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		noError(t, err)
		id, _ := strconv.Atoi(nobody.Uid)
		noError(t, os.Chown(dir, id, -1))
		noError(t, os.Chmod(filepath.Dir(dir), 0o711))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}}
	}
	return cmd
}

func startPostgres(t *testing.T) postgresServer {
	t.Helper()
	dir := t.TempDir()
	noError(t, os.WriteFile(filepath.Join(dir, "password"), []byte(postgresPassword), 0o644))
	initdb := postgresCommand(t, dir, "initdb", "-D", "data", "-U", "ann", "--pwfile=password", "--auth=scram-sha-256", "--locale=C", "-E", "UTF8", "--no-sync")
	if out, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	p := postgresServer{port: listener.Addr().(*net.TCPAddr).Port}
	p.url = fmt.Sprintf("postgres://ann:%s@127.0.0.1:%d/postgres", postgresPassword, p.port)
	noError(t, listener.Close())
	server := postgresCommand(t, dir, "postgres", "-D", "data", "-F", "-k", "", "-h", "127.0.0.1", "-p", strconv.Itoa(p.port))
	noError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGQUIT)
		_ = server.Wait()
	})
	eventually(t, "PostgreSQL starts", func() bool {
		p.Conn, err = pgx.Connect(t.Context(), p.url)
		return err == nil
	})
	t.Cleanup(func() { _ = p.Close(context.Background()) })
	return p
}

func (p postgresServer) exec(t *testing.T, script string) {
	t.Helper()
	_, err := p.Exec(t.Context(), script)
	noError(t, err)
}

// query returns rows as PostgreSQL writes records, a line each.
func (p postgresServer) query(t *testing.T, sql string) string {
	t.Helper()
	rows, _ := p.Query(t.Context(), "SELECT r::text FROM ("+sql+") r")
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	noError(t, err)
	return strings.Join(lines, "\n")
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until ", what)
		}
	}
}
