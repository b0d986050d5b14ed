package console

func (c *console) runRoutes() {}
