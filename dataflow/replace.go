package dataflow

// WithObject replaces the object of the same name.
func (f *Flow) WithObject(object *Object) *Flow {
	return f.change(object.Name, func(o *Object) { *o = *object })
}
