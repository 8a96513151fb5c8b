"""What the commands do: each module joins the layers below it."""
