package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/canonurl/canonurl/sqlfunc"
)

const backupInfix = ".backup-"

// A backup is the copy of a database that a verb makes before its first change.
type backup struct {
	cmd      *cobra.Command
	database string
	path     string // "" until it is made
}

func addBackupFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("no-backup", false, "do not copy DB to DB.backup-N before changing it")
}

func newBackup(cmd *cobra.Command, database string) *backup {
	return &backup{cmd: cmd, database: database}
}

// write makes the backup, unless it is made already or --no-backup was given.
func (b *backup) write() error {
	if skip, err := b.cmd.Flags().GetBool("no-backup"); err != nil || skip || b.path != "" {
		return err
	}
	err := b.create()
	if err == nil {
		err = copyDatabase(b.cmd.Context(), b.database, b.path)
	}
	if err != nil {
		return fmt.Errorf("writing a backup, which --no-backup skips: %w", err)
	}
	return nil
}

// create makes an empty file under the first free name, with the database's permissions.
func (b *backup) create() error {
	info, err := os.Stat(b.database)
	if err != nil {
		return err
	}
	for n := 1; ; n++ {
		path := fmt.Sprint(b.database, backupInfix, n)
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return err
		}
		b.path = path
		return errors.Join(file.Chmod(info.Mode().Perm()), file.Close())
	}
}

// finish names the backup. If the verb has failed, nothing has changed, and it removes the backup instead.
func (b *backup) finish(verbErr *error) {
	if b.path == "" {
		return
	}
	if *verbErr == nil {
		fmt.Fprintln(b.cmd.ErrOrStderr(), "backup:", safeText(b.path))
	} else if err := os.Remove(b.path); err != nil {
		*verbErr = errors.Join(*verbErr, err)
	}
}

// copyDatabase copies page by page, so it needs none of the functions and collations that the schema uses.
func copyDatabase(ctx context.Context, from, to string) error {
	return withConnection(ctx, from, readOnly, func(source *sqlfunc.Conn) error {
		return withConnection(ctx, to, readWrite, func(target *sqlfunc.Conn) error {
			copying, err := target.Backup("main", source.SQLiteConn, "main")
			if err != nil {
				return err
			}
			for done := false; !done && err == nil; {
				if err = ctx.Err(); err == nil {
					done, err = copying.Step(4096)
				}
			}
			return errors.Join(err, copying.Finish())
		})
	})
}

func withConnection(ctx context.Context, path string, mode access, work func(*sqlfunc.Conn) error) error {
	db, err := openDatabase(ctx, path, mode)
	if err != nil {
		return err
	}
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error { return work(raw.(*sqlfunc.Conn)) })
}

func findBackups(database string) (paths []string, err error) {
	folder, name := filepath.Split(database)
	entries, err := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), name+backupInfix) {
			paths = append(paths, folder+entry.Name())
		}
	}
	return paths, err
}
