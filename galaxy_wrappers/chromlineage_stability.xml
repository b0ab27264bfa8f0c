<tool id="chromlineage_stability" name="chromlineage stability" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>cluster stability under subsampling</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/stability.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-stability"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@ADD_PASTED_TREE@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <expand macro="pasted_tree"/>
    </configfiles>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--levels"/>
        <expand macro="--groups"/>
        <expand macro="optional_lineage" without="No tree: judge only the groups of loci"/>
        <expand macro="--resamples"/>
        <section name="advanced" title="The parameters that made the clusters" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="cell_type_clusters.tsv">
            <filter>lineage['source'] != 'none'</filter>
        </expand>
        <expand macro="locus_groups.tsv"/>
    </outputs>
    <tests>
        <!-- The split into lymphoid and other cell types is found in every half. -->
        <test expect_num_outputs="3">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="groups" value="groups.tsv" ftype="tabular"/>
            <conditional name="lineage">
                <param name="source" value="history"/>
                <param name="tree" value="tree.csv" ftype="csv"/>
            </conditional>
            <param name="resamples" value="4"/>
            <section name="advanced">
                <param name="k" value="2"/>
            </section>
            <output name="locus_groups">
                <assert_contents>
                    <has_line_matching expression="myeloid\t\d+\t0\.[6-9].*"/>
                </assert_contents>
            </output>
            <output name="cell_type_clusters">
                <assert_contents>
                    <has_line_matching expression="2\t\d\t\d+\t.*\ttrue\t.*" n="2"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A clustering method returns clusters even from noise. This tool clusters random halves of the genome again and measures
how often each cluster comes back, so that you build only on those that do.

**What to give it**

The calls, the locus clusters and the lineage. If you changed any parameter of *chromlineage locus-cluster*, repeat it
here.

**How to read the result**

``stability`` is the mean overlap, from 0 to 1, between a cluster and its best match in each half. A cluster is
``stable`` from 0.75. Prefer a k at which every cell type cluster is stable.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
