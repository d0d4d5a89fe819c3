package database

import "context"

// AnySequenceObjects is SequenceObjects, with none for a database that cannot have any.
func (db DB) AnySequenceObjects(ctx context.Context) ([]string, error) {
	if db.sequences == "" {
		return nil, nil
	}
	return db.SequenceObjects(ctx)
}
