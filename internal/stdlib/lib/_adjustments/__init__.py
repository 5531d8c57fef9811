"""What the standard library must do differently on Gorgon.

Once a library module has run, adjust(namespace) is called from the module of the same name here.
"""
