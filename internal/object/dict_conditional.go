package object

// DeleteIfValue atomically removes key if its value is v itself.
func (d *Dict) DeleteIfValue(t *Thread, key, v Value) error {
	hash, err := hashDictKey(t, key)
	if err != nil {
		return err
	}
	pos, err := d.lockAt(t, key, hash)
	if err != nil {
		return err
	}
	if pos >= 0 && d.Table().Entry(pos).Value.Load() == v {
		d.removeAt(pos)
	}
	t.Release(&d.Lock)
	return nil
}
