package sqlite

import lib "modernc.org/sqlite/lib"

// A Backup copies a database. It uses both connections until Finish.
type Backup struct {
	source, target *Conn
	handle         uintptr
}

// BackUp starts to copy one of c's databases over the main one of target.
func (c *Conn) BackUp(schema string, target *Conn) (*Backup, error) {
	defer c.pop(2)
	handle := lib.Xsqlite3_backup_init(&c.tls, target.db, c.push("main"), c.db, c.push(schema))
	if handle == 0 {
		return nil, target.lastError()
	}
	return &Backup{c, target, handle}, nil
}

// Step copies some pages, or all if pages is negative, and returns SQLite's result code.
func (b *Backup) Step(pages int32) (code int, more, locked bool) {
	code = int(lib.Xsqlite3_backup_step(&b.source.tls, b.handle, pages))
	locked = code == lib.SQLITE_BUSY || code == lib.SQLITE_LOCKED
	return code, locked || code == lib.SQLITE_OK, locked
}

// Progress counts pages, as of the last step.
func (b *Backup) Progress() (remaining, total int) {
	return int(lib.Xsqlite3_backup_remaining(&b.source.tls, b.handle)), int(lib.Xsqlite3_backup_pagecount(&b.source.tls, b.handle))
}

// Finish frees b, and returns the error of any step.
func (b *Backup) Finish() error {
	return b.target.check(lib.Xsqlite3_backup_finish(&b.source.tls, b.handle))
}
