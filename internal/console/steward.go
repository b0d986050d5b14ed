package console

func (c *console) stewardRoutes() {}
